"""Runs the evidence commands of one tree, unless they are forbidden or their result is known."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from foreman_daemon.client.wire import ANSWER_SECONDS
from foreman_daemon.core.case import Case
from foreman_daemon.core.changes import ChangedTree, Changes
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.evidence import Placed, Result
from foreman_daemon.core.paths import expanded, matches_pattern
from foreman_daemon.core.redaction import redact_words
from foreman_daemon.core.script import absolute
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.core.stakes import Owner
from foreman_daemon.core.text import clip, excerpt
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.judge.facts import CHANGES, final_message
from foreman_daemon.judge.finish.facts import CHILDREN, EVIDENCE
from foreman_daemon.judge.finish.results import active_in, of_trial, words_of
from foreman_daemon.judge.guard.bans import what_forbids
from foreman_daemon.judge.readers.checks.trial import commands_in
from foreman_daemon.judge.readers.paths import is_versioned
from foreman_daemon.supervisor.facts.finish.proofs import ProofPlan
from foreman_daemon.workspace.checkpoints import Checkpoints
from foreman_daemon.workspace.checkpoints.worth import tree_root
from foreman_daemon.workspace.git import branch_at
from foreman_daemon.workspace.trials.old_code import Origin
from foreman_daemon.workspace.trials.trial import trials_of
from foreman_daemon.workspace.trials.watch import TreeWatch

RECORDED_OUTPUT = 4000
FINISH_SECONDS = ANSWER_SECONDS - 90  # For all trials. The rest is for the other facts, the clean-up and a model.
TRIALS_SHARE = 0.85  # The same, of the time that a caller in a hurry has left.
_OF_CODE = (CheckKind.TESTS, CheckKind.TYPES, CheckKind.BUILD)


@dataclass(frozen=True, slots=True)
class Bench:
    """What the trials of one finish share."""

    checkpoints: Checkpoints
    variables: Mapping[str, str]
    deadline: float  # On the monotonic clock.
    runs_required: bool  # A rule will judge the required commands.
    announce: Callable[[EvidenceCommand], None] = lambda _: None
    puts_off: Callable[[EvidenceCommand], bool] = lambda _: False  # Asked of each command that has to run.
    is_apart: bool = False  # They run in the background, and no finish waits for its turn behind them.


async def run_commands(
    case: Case, bench: Bench, tree: ChangedTree, shown_to_a_model: Collection[str] = (), since: float | None = None
) -> tuple[CommandRun, ...]:
    """Those of the case's settings, in the case's tree. `since` is when the changes began, if not with the job."""
    changes, job, root = case.known(CHANGES), tree.start, tree.root
    changed = _changed_files(case, changes) if bench.runs_required and _is_judged(case) else []
    commands = [
        command
        for command in case.settings.evidence.commands
        if command.id in shown_to_a_model or (command.required and _applies(case, command, changed))
    ]
    stored = {each.id: _stored(case, each, root) for each in commands if each.id not in shown_to_a_model}
    runs = {each.id: _earlier(case, each, root, stored.get(each.id, []), changed) for each in commands}
    runs = {each.id: runs[each.id] or _forbidden(case, each) for each in commands}
    fresh = [command for command in commands if not runs[command.id] and not bench.puts_off(command)]
    waited_for = (each for each in commands if each in fresh or not each.background)
    allowed = [each for each in waited_for if each.required and not _forbidden(case, each)]
    proofs = await asyncio.to_thread(ProofPlan, case, tree, allowed, bench.variables)
    if fresh or proofs.is_open(runs):
        origin = Origin(case.place, job, changes, job.started_at if since is None else since, tree.inside)
        settings_file = expanded(case.variables.get("FOREMAN_CONFIG", ""), case.place)
        watch = TreeWatch(bench.checkpoints, case.place, case.settings.checkpoints, settings_file)
        async with trials_of(origin, root, bench.variables, bench.deadline, watch, bench.is_apart) as trials:
            for command in fresh:
                bench.announce(command)
                runs[command.id] = await trials.run(command, _at_start(stored.get(command.id, [])))
            await proofs.carry_out(trials, runs)
    return tuple(filter(None, runs.values()))


def recorded(run: CommandRun) -> CommandRun:
    shorter = {"stdout": clip(run.stdout, RECORDED_OUTPUT), "stderr": clip(run.stderr, RECORDED_OUTPUT)}
    return run.model_copy(update=shorter)


def _forbidden(case: Case, command: EvidenceCommand) -> CommandRun | None:
    """The supervisor is held to the bans that it holds the agent to."""
    root = tree_root(case.place)
    commands = commands_in(command.command, case.place, absolute(root, command.folder))
    if not (words := what_forbids(case, commands, branch_at(root))):
        return None
    argv, note = redact_words(command.command), excerpt(f"it was not run. {words.removesuffix('.')}", 400)
    return CommandRun(
        id=command.id, argv=argv, required=command.required, status="launch_failed", excuse="unknown", note=note
    )


def _is_judged(case: Case) -> bool:
    return not case.session.work.stopped_by and final_message(case) is not None


def _changed_files(case: Case, changes: Changes | None) -> Sequence[str] | None:
    """None if the job may have changed any. Once it has run a program, an edit that seems the user's may be its own."""
    ledger = case.session.ledger
    acted = ledger.edited or ledger.deeds.ran_at >= case.session.job.started_at or bool(case.known(CHILDREN))
    if changes is None or not changes.complete:
        return None if acted or (changes and changes.files) or not case.session.job.text else []
    own = [each for each in changes.files if each.owner is Owner.SESSION or (acted and each.owner is Owner.USER)]
    return None if any(each.submodule for each in own) else [each.path for each in own]


def _applies(case: Case, command: EvidenceCommand, changed: Sequence[str] | None) -> bool:
    """Prose is nothing to tests, types and builds, unless `paths` says so."""
    if changed is None:
        return True
    if command.paths or not changed:
        return bool(_named(command, changed))
    passed = CommandRun(id=command.id, argv=list(command.command), status="completed", exit_code=0)
    return any(map(is_versioned, changed)) or any(each.kind not in _OF_CODE for each in of_trial(case, passed))


def _named(command: EvidenceCommand, changed: Sequence[str] | None) -> list[str]:
    return [path for path in changed or () if any(matches_pattern(path, pattern) for pattern in command.paths)]


def _stored(case: Case, command: EvidenceCommand, root: str) -> list[Placed]:
    """The results of the same command, whoever ran it. The oldest first."""
    argv, folder = redact_words(command.command), absolute(root, command.folder)
    words = [words_of(each) for each in active_in(case, command.command, folder)]

    def is_same(result: Result) -> bool:
        is_its = result.trial.argv == argv if result.trial else words == [result.argv] != [()]
        return is_its and result.scope.cwd == folder and bool(result.version.id)

    known = (run for tree in case.known(EVIDENCE) or () if tree.root == root for run in tree.results)
    return [run for run in known if run.is_certain and is_same(run.result)]


def _at_start(stored: Sequence[Placed]) -> Result | None:
    """The last on the code as the job found it. One run may give several, and a pass must be of them all."""
    old = [run.result for run in stored if run.is_of_start]
    last = [each for each in old if each.at == old[-1].at and (each.trial or each.kind is CheckKind.TESTS)]
    return max(last, key=lambda each: each.status != "passed", default=None)


def _earlier(
    case: Case, command: EvidenceCommand, root: str, stored: Sequence[Placed], changed: Sequence[str] | None
) -> CommandRun | None:
    """The result that it has already had on the same code. A check other than tests may read prose and comments."""
    reads_prose = not all(map(is_versioned, _named(command, changed)))
    current = (run for run in stored if run.is_current)
    same = [r.result for r in current if not r.is_retouched or (r.result.kind is CheckKind.TESTS and not reads_prose)]
    if not same:
        return None
    last, deeds = same[-1], case.session.ledger.deeds
    if last.trial and last.status == "failed":  # Any call may have mended it, by an installation or a server's start.
        is_fresh = last.at > max(deeds.ran_at, case.session.job.started_at)
        return last.trial.model_copy(update={"reused": "trial"}) if is_fresh else None
    if any(each.status != "passed" for each in same if each.at == last.at):
        return None
    argv = redact_words(command.command)
    reused = CommandRun(id=command.id, argv=argv, required=True, status="completed", exit_code=0, root=root)
    return (last.trial or reused).model_copy(update={"reused": "trial" if last.trial else "agent", "root": root})
