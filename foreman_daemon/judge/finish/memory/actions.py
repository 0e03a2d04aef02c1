"""Keeps what calls did that a message may claim: files named, commits, pushes, and what may have run unseen."""

from collections.abc import Iterable, Sequence

from foreman_daemon.core.actions import ActionsSeen, Attempt
from foreman_daemon.core.case import Case
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.events import Edit, Other, ToolResult
from foreman_daemon.core.ledger import TriedCommand
from foreman_daemon.core.script import Command
from foreman_daemon.core.text import digest
from foreman_daemon.judge.finish.tried import HOUSEKEEPING, MOST_TRIED, tried_in
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.calls import described, own_status
from foreman_daemon.judge.readers.checks import signs
from foreman_daemon.judge.readers.checks.ci import looks_at_ci, may_change_ci, state_of_ci
from foreman_daemon.judge.readers.checks.commands import checks_of, formatter_of
from foreman_daemon.judge.readers.checks.hooks import may_hold_a_hook, skips_hooks
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.git.calls import committed_nothing, pushed_refs, read_git
from foreman_daemon.judge.readers.git.results import commit_outcome, push_outcome, shows_a_commit
from foreman_daemon.judge.readers.shell.options import names
from foreman_daemon.judge.readers.shell.programs import passive
from foreman_daemon.judge.readers.tools import ToolSense, senses_of, words_of

MOST_COMMANDS = 200
MOST_NAMED = 150
MOST_NAMED_AT_ONCE = 40
TEXT_READ = 20_000
_INSTALL_FIRST = names("cargo go uv pixi hatch tox nox mvn mvnw gradle gradlew dotnet deno swift sbt flutter")


def name_hash(path: str) -> str:
    """As `ActionsSeen.named` holds it."""
    return digest(path.rpartition("/")[2].lower())[:6] + " "


def may_have_checked(case: Case, *kinds: CheckKind) -> None:
    deeds = case.session.ledger.deeds
    deeds.maybe_checked = {**deeds.maybe_checked, **dict.fromkeys(kinds, case.now)}


def note_result(case: Case, result: ToolResult) -> None:
    deeds, operation = case.session.ledger.deeds, result.call.operation
    if isinstance(operation, Edit):
        if not result.failed:
            _name(deeds, (path for change in operation.changes for path in (change.path, change.moved_to) if path))
    elif isinstance(operation, Other):
        senses = senses_of(result.call.tool)
        if ToolSense.DIAGNOSES in senses:
            may_have_checked(case, CheckKind.LINT, CheckKind.TYPES, CheckKind.BUILD)
        if ToolSense.ONLY_LOOKS not in senses:
            _note_git_by_other_means(case, result, words_of(result.call.tool))
            deeds.ran_at = deeds.unseen_at = case.now
            _name(deeds, paths.file_names_in(str(result.call.arguments)[:TEXT_READ]))
    if case.script and not case.script.read_only:
        deeds.ran_at = case.now
        deeds.unseen_at = case.now if case.script.problem else deeds.unseen_at
        commands = case.script.commands[:MOST_COMMANDS]
        for command in commands:
            _note_command(case, result, command, commands)
    _note_ci(case, result)


def _note_ci(case: Case, result: ToolResult) -> None:
    """Once it has been seen to pass, a failure may be that of an older run."""
    ledger, commands = case.session.ledger, case.script.commands[:MOST_COMMANDS] if case.script else ()
    deeds, looks = ledger.deeds, [command for command in commands if looks_at_ci(command)]
    is_unread = deeds.unseen_at == case.now and not any(command.program == "gh" for command in commands)
    if is_unread or (deeds.push and deeds.push.at == case.now) or (not looks and any(map(may_change_ci, commands))):
        deeds.ci = None
    if looks and deeds.pushed_at:
        deeds.unseen_at = ledger.maybe_tested_at = case.now
    if looks and not (deeds.ci and deeds.ci.outcome == "passed"):
        outcome = state_of_ci(looks[-1], result.output) if len(looks) == 1 else "unknown"
        deeds.ci = Attempt(command=described(case), step=case.session.step, at=case.now, outcome=outcome)


def note_tried(case: Case, result: ToolResult) -> None:
    """A hook of git's, a subagent or an unknown tool may have run anything."""
    commands = case.script.commands[:MOST_COMMANDS] if case.script and not case.script.read_only else ()
    ships = (git for command in commands if (git := read_git(command)) and (git.commits or git.pushes))
    is_unseen = bool(case.script and case.script.problem) or any(may_hold_a_hook(git, result.output) for git in ships)
    if isinstance(result.call.operation, Other):
        is_unseen = not senses_of(result.call.tool).isdisjoint((ToolSense.RUNS, ToolSense.DELEGATES))
    went_well = bool(commands) and not (result.failed or signs.never_started(result.output))
    if new := [*tried_in(commands, case.now, went_well), *[TriedCommand((), "", case.now)] * is_unseen]:
        ledger = case.session.ledger
        again = {(each.argv, each.folder) for each in new}
        ledger.tried = (*(each for each in ledger.tried if (each.argv, each.folder) not in again), *new)[-MOST_TRIED:]


def _note_command(case: Case, result: ToolResult, command: Command, commands: Sequence[Command]) -> None:
    deeds = case.session.ledger.deeds
    _name(deeds, command.writes)
    if passive(command):
        return
    status, git = own_status(result, command, commands), read_git(command)
    if git and git.commits:
        outcome = commit_outcome(result, status)
        attempt = Attempt(command=described(case), step=case.session.step, at=case.now, outcome=outcome)
        if outcome != "failed":
            deeds.commit, deeds.committed_at = attempt, case.now
        elif not committed_nothing(result.output):
            deeds.commit = attempt
        elif not deeds.committed_at:
            deeds.commit = attempt.model_copy(update={"outcome": "empty"})
    elif git and git.pushes:
        outcome = push_outcome(result, status)
        deeds.push = Attempt(command=described(case), step=case.session.step, at=case.now, outcome=outcome)
        deeds.pushed_at = case.now if outcome == "passed" else deeds.pushed_at
    if git and not skips_hooks(git) and case.now in (deeds.committed_at, deeds.pushed_at):
        deeds.hooks_passed_at = case.now
    if _INSTALL_FIRST & {command.program, *command.wrappers} and not {"--frozen", "--no-sync"} & {*command.wrappers}:
        may_have_checked(case, CheckKind.INSTALL)
    checks = () if git else checks_of(command)
    if any(check.is_task and signs.is_named_like_a_release(check.tool) for check in checks):
        deeds.unseen_at = case.now  # It may commit and push as well.
    if (checks and not any(check.fixes for check in checks)) or selection_of(command) or (git and git.verb == "add"):
        return
    _name(deeds, paths.file_names_in(" ".join([*command.argv, command.stdin or ""])[:TEXT_READ]))
    if formatter_of(command):  # It may have mended what a linter complained of.
        may_have_checked(case, CheckKind.LINT)
    elif command.remote or command.program not in HOUSEKEEPING or command.program == "gh":
        deeds.unseen_at = case.now
        if not any(map(read_git, commands)):
            _note_git_by_other_means(case, result, command.argv[1:4])


def _note_git_by_other_means(case: Case, result: ToolResult, words: Sequence[str]) -> None:
    """A tool, a task or a script that is named for it, or that prints what git does."""
    if result.failed:
        return
    deeds, ending = case.session.ledger.deeds, result.output[-TEXT_READ:]
    attempt = Attempt(command=described(case), step=case.session.step, at=case.now)
    if "commit" in words or shows_a_commit(ending):
        deeds.commit, deeds.committed_at = attempt, case.now
    if "push" in words or pushed_refs(ending):
        deeds.push = attempt


def _name(deeds: ActionsSeen, files: Iterable[str]) -> None:
    named = deeds.named
    for hashed in map(name_hash, list(dict.fromkeys(files))[:MOST_NAMED_AT_ONCE]):
        named = named.replace(hashed, "") + hashed
    if named != deeds.named:
        deeds.named = named[-MOST_NAMED * len(name_hash("")) :]
