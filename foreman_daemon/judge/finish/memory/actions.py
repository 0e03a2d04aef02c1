"""Keeps what calls did that a message may claim: files named, commits, pushes, and checks other than tests."""

from collections.abc import Iterable, Sequence

from foreman_daemon.core.actions import ActionsSeen, Attempt, CheckResult, KeptComplaint
from foreman_daemon.core.case import Case
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.events import Edit, Ending, Other, ToolResult
from foreman_daemon.core.script import Command
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.judge.finish.memory.runs import HOUSEKEEPING, MOST_COMMANDS, described, own_status, reads_ci
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks import signs
from foreman_daemon.judge.readers.checks.commands import Check, checks_of, formatter_of
from foreman_daemon.judge.readers.checks.complaints import read_check
from foreman_daemon.judge.readers.checks.invocation import PACKAGE_MANAGERS, selection_of
from foreman_daemon.judge.readers.checks.report import CheckReport
from foreman_daemon.judge.readers.git.calls import committed_nothing, pushed_refs, read_git
from foreman_daemon.judge.readers.git.results import commit_outcome, push_outcome, shows_a_commit
from foreman_daemon.judge.readers.shell.programs import passive
from foreman_daemon.judge.readers.tools import ToolSense, senses_of, words_of

MOST_NAMED = 150
MOST_NAMED_AT_ONCE = 40
MOST_CHECKS = 10
MOST_COMPLAINTS = 5
TEXT_READ = 20_000
_LANGUAGES = {
    **dict.fromkeys(["ruff", "pylint", "mypy", "pyright"], "python"),
    **dict.fromkeys(["eslint", "biome", "tsc"], "javascript"),
    **dict.fromkeys(["rubocop", "standardrb"], "ruby"),
    **dict.fromkeys(["phpstan", "psalm", "phpcs"], "php"),
    "swiftlint": "swift",
    "cargo": "rust",
    "go": "go",
}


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
    elif case.script and reads_ci(case, case.script):
        deeds.unseen_at = case.now
    if case.script and not case.script.read_only:
        deeds.ran_at = case.now
        deeds.unseen_at = case.now if case.script.problem else deeds.unseen_at
        commands = case.script.commands[:MOST_COMMANDS]
        for command in commands:
            _note_command(case, result, command, commands)


def _note_command(case: Case, result: ToolResult, command: Command, commands: Sequence[Command]) -> None:
    deeds = case.session.ledger.deeds
    _name(deeds, command.writes)
    if passive(command):
        return
    status, git = own_status(result, command, commands), read_git(command)
    if git and git.commits:
        outcome = commit_outcome(result, status)
        if not (deeds.committed_at and committed_nothing(result.output)):
            deeds.commit = Attempt(command=described(case), step=case.session.step, at=case.now, outcome=outcome)
        deeds.committed_at = case.now if outcome != "failed" else deeds.committed_at
    elif git and git.pushes:
        outcome = push_outcome(result, status)
        deeds.push = Attempt(command=described(case), step=case.session.step, at=case.now, outcome=outcome)
        deeds.pushed_at = case.now if outcome == "passed" else deeds.pushed_at
    checks = () if git else checks_of(command)
    if status is not None and command.program in PACKAGE_MANAGERS and command.argv[1:] in (("test",), ("run", "test")):
        # It prints the script that it runs, so the whole output shows whether that is more than tests.
        checks = checks if result.cut or signs.shows_more_than_tests(result.output) else ()
    for check in checks:
        filtered = any(other.feed is command and other.program not in ("tail", "head", "tee") for other in commands)
        report = read_check(check, result.output, status) if result.ending is Ending.RAN else CheckReport()
        if report.ran:  # Silence behind a `grep` is no pass.
            report = CheckReport() if filtered and not result.output.strip() else report
            _note_check(case, check, report, in_build=any(each.kind is CheckKind.BUILD for each in checks))
    if any(check.is_task and signs.is_named_like_a_release(check.tool) for check in checks):
        deeds.unseen_at = case.now  # It may commit and push as well.
    if (checks and not any(check.fixes for check in checks)) or selection_of(command) or (git and git.verb == "add"):
        return
    _name(deeds, paths.file_names_in(" ".join([*command.argv, command.stdin or ""])[:TEXT_READ]))
    if formatter := formatter_of(command):  # It has mended what its check complained of.
        ledger = case.session.ledger
        ledger.checks = tuple(old for old in ledger.checks if not (old.tool == formatter and old.outcome == "failed"))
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


def _note_check(case: Case, check: Check, report: CheckReport, in_build: bool) -> None:
    ledger = case.session.ledger
    if check.maybe and report.outcome == "unknown":
        may_have_checked(case, check.kind)
        return
    new = check_result(case, check, described(case), report)
    new.language, new.in_build = _LANGUAGES.get(check.prints or check.tool, ""), in_build
    replaced = [
        old for old in ledger.checks if _repeats(new, old) and (old.tool == new.tool or check.prints != "formatter")
    ]
    enter_check(case, new, replaced)
    if report.outcome == "failed":
        new.failed_at, new.count = new.failed_at or case.now, report.count or 0
        new.complaints = tuple(_kept_complaints(case, report))
        new.missing = tuple(excerpt(name, 100) for name in report.unknown_packages[:MOST_COMPLAINTS])


def check_result(case: Case, check: Check, command: str, report: CheckReport) -> CheckResult:
    return CheckResult(
        kind=check.kind,
        tool=check.tool,
        targets=tuple(check.targets[:8]),
        outcome=report.outcome,
        command=command,
        step=case.session.step,
        at=case.now,
    )


def enter_check(case: Case, new: CheckResult, replaced: Sequence[CheckResult]) -> None:
    """It takes the place of those runs, and keeps what they showed in this job."""
    ledger = case.session.ledger
    for old in (old for old in replaced if old.at >= case.session.job.started_at):
        new.passed_before |= old.passed_before or (old.outcome == "passed" and not old.failed_at)
        if old.failed_at:
            new.failed_at, new.count, new.complaints = old.failed_at, old.count, old.complaints
    ledger.checks = (*(old for old in ledger.checks if not any(old is each for each in replaced)), new)[-MOST_CHECKS:]


def _repeats(new: CheckResult, old: CheckResult) -> bool:
    """Whether the new run says what the old one would say now."""
    if new.kind is not old.kind:
        return False
    if new.kind in (CheckKind.INSTALL, CheckKind.DEPLOY):
        return new.tool == old.tool and new.targets == old.targets
    if new.tool != old.tool and ((new.language and old.language) or (old.outcome, new.outcome) == ("passed", "failed")):
        return False
    if new.in_build and old.in_build and new.tool == old.tool:
        return True  # A compiler is tried on one file after another.
    wanted = [complaint.file for complaint in old.complaints if complaint.file] if old.outcome == "failed" else []
    reached = [target.removeprefix("./").rstrip("/.*") for target in new.targets]
    covered = all(any(target in path for target in reached) for path in wanted or old.targets or [""])
    return not new.targets or covered or new.targets == old.targets


def _kept_complaints(case: Case, report: CheckReport) -> list[KeptComplaint]:
    changed = {path.rpartition("/")[2] for path in case.session.ledger.results.changed}
    first = sorted(report.complaints, key=lambda complaint: complaint.file.rpartition("/")[2] not in changed)
    return [
        KeptComplaint(excerpt(file and paths.shown(file, case.place), 160), excerpt(code, 60), excerpt(message, 100))
        for file, code, message in first[:MOST_COMPLAINTS]
    ]
