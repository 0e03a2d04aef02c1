"""Runs the evidence commands of one tree, unless they are forbidden or their result is known."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from foreman_daemon.client.wire import ANSWER_SECONDS
from foreman_daemon.core.case import Case
from foreman_daemon.core.changes import Change, Changes
from foreman_daemon.core.paths import expanded, matches_pattern
from foreman_daemon.core.redaction import redact_words
from foreman_daemon.core.script import absolute
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.core.stakes import Owner
from foreman_daemon.core.text import clip, digest, excerpt
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.judge.facts import CHANGES, final_message
from foreman_daemon.judge.finish.facts import CHILDREN
from foreman_daemon.judge.finish.memory.trials import key_of
from foreman_daemon.judge.guard.bans import what_forbids
from foreman_daemon.judge.readers.checks.trial import commands_in
from foreman_daemon.judge.readers.disposable import is_cache
from foreman_daemon.workspace.checkpoints import Checkpoints
from foreman_daemon.workspace.checkpoints.worth import tree_root
from foreman_daemon.workspace.git import branch_at
from foreman_daemon.workspace.trials.old_code import Origin
from foreman_daemon.workspace.trials.trial import trials_of
from foreman_daemon.workspace.trials.watch import TreeWatch

RECORDED_OUTPUT = 4000
FINISH_SECONDS = ANSWER_SECONDS - 90  # For all trials. The rest is for the other facts, the clean-up and a model.
TRIALS_SHARE = 0.85  # The same, of the time that a caller in a hurry has left.


class Bench(NamedTuple):
    """What the trials of one finish share."""

    checkpoints: Checkpoints
    variables: Mapping[str, str]
    deadline: float  # On the monotonic clock.
    runs_required: bool  # A rule will judge the required commands.
    announce: Callable[[EvidenceCommand], None] = lambda _: None


async def run_commands(
    case: Case, bench: Bench, shown_to_a_model: Collection[str] = (), since: float | None = None, inside: str = ""
) -> tuple[CommandRun, ...]:
    """Those of the case's settings, in the case's tree. `since` is when the changes began, if not with the job."""
    changes, job, root = case.known(CHANGES), case.session.job, tree_root(case.place)
    changed = _changed_files(case, changes) if bench.runs_required and _is_judged(case) else []
    commands = [
        command
        for command in case.settings.evidence.commands
        if command.id in shown_to_a_model or (command.required and _applies(command, changed))
    ]
    runs = {each.id: _earlier(case, each, changes) for each in commands if each.id not in shown_to_a_model}
    runs = {each.id: runs.get(each.id) or _forbidden(case, each) for each in commands}
    if fresh := [command for command in commands if not runs[command.id]]:
        origin = Origin(case.place, job, changes, job.started_at if since is None else since, inside)
        settings_file = expanded(case.variables.get("FOREMAN_CONFIG", ""), case.place)
        watch = TreeWatch(bench.checkpoints, case.place, case.settings.checkpoints, settings_file)
        async with trials_of(origin, root, bench.variables, bench.deadline, watch) as trials:
            for command in fresh:
                bench.announce(command)
                runs[command.id] = run = await trials.run(command)
                run.code = _code(case, changes, failed=run.exit_code != 0)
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


def _applies(command: EvidenceCommand, changed: Sequence[str] | None) -> bool:
    if changed is None or not command.paths:
        return changed != []
    return any(matches_pattern(path, pattern) for path in changed for pattern in command.paths)


def _earlier(case: Case, command: EvidenceCommand, changes: Changes | None) -> CommandRun | None:
    """The result that the same command has already had on the same code."""
    if not (changes and changes.complete):
        return None
    memory, ledger, key = case.session.trials, case.session.ledger, key_of(case, command)
    if (kept := memory.kept.get(key)) and kept.code == _code(case, changes, failed=kept.exit_code != 0):
        return kept.model_copy(update={"reused": "trial", "touched": None})
    own = memory.own.get(key)
    if own is None or ledger.set_aside or ledger.results.changed_after(own.began):
        return None
    # A deleted file has only its folder's time, which the run itself may have renewed.
    seen = ledger.results.changed
    if any(c.changed_at > own.began for c in changes.files if not (c.status == "deleted" and c.path in seen)):
        return None
    argv = redact_words(command.command)
    return CommandRun(id=command.id, argv=argv, required=True, status="completed", exit_code=0, reused="agent")


def _code(case: Case, changes: Changes | None, failed: bool) -> str:
    """Any call may mend a failure without changing the code, by installing a package or starting a server."""
    deeds = case.session.ledger.deeds
    files = (each for each in (changes.files if changes else ()) if not is_cache(each.path))
    versions = (f"{each.path} {_version(each)}" for each in files)
    return digest(*versions, f"{deeds.ran_at} {deeds.named}" if failed else "")


def _version(change: Change) -> str:
    if change.status == "deleted":
        return ""
    return str(change.changed_at) if change.after is None else digest(change.after)
