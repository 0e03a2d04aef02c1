"""Runs the evidence commands that a finish does not wait for, for as long as their code stays as it is."""

import asyncio
import time
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from foreman_daemon.config.source import Config
from foreman_daemon.core.case import Case, Drafts
from foreman_daemon.core.changes import ChangedTree
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.evidence import NOT_TAKEN, CodeVersion, Result
from foreman_daemon.core.redaction import redact_words
from foreman_daemon.core.settings import EvidenceCommand, EvidenceSettings
from foreman_daemon.core.text import excerpt
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.core.watches import WATCH_SECONDS, Watch
from foreman_daemon.hosts.lineage import MARK_VARIABLE
from foreman_daemon.judge.finish import trial_wording
from foreman_daemon.judge.finish.memory.edits import tokens_of
from foreman_daemon.judge.finish.results import of_proof, of_trial
from foreman_daemon.judge.readers import paths
from foreman_daemon.supervisor.facts.finish.commands import Bench, run_commands
from foreman_daemon.supervisor.facts.provider import Sources
from foreman_daemon.supervisor.late.watches import Watches, new_watch
from foreman_daemon.workspace.versions import as_stored, id_without, version_at

LOOK_SECONDS = 1
LOOK_SHARE = 0.05  # Of the time, at most, goes to seeing whether the code has changed.


async def run_or_start(
    case: Case, sources: Sources, bench: Bench, tree: ChangedTree, shown_to_a_model: Collection[str]
) -> tuple[CommandRun, ...]:
    """Whoever has sent out a subagent, or a job of `foremand run`, acts on its receipt, and so waits for them all."""
    may_go_on = not (case.session.parent or MARK_VARIABLE in case.variables) and tree.version.id not in ("", NOT_TAKEN)
    later: list[EvidenceCommand] = []

    def puts_off(command: EvidenceCommand) -> bool:
        later.extend([command] * (may_go_on and command.background and command.id not in shown_to_a_model))
        return command in later

    for watch in (each for each in sources.watches.live if each.check and each.root == tree.root):
        if _is_same_code(watch.version, tree.version):
            watch.version = as_stored(tree.version)
        else:
            await sources.watches.stop(watch)
    runs = await run_commands(case, replace(bench, puts_off=puts_off), tree, shown_to_a_model)
    await _start(case, sources, bench, tree, later)
    return runs


async def _start(
    case: Case, sources: Sources, bench: Bench, tree: ChangedTree, commands: list[EvidenceCommand]
) -> None:
    for command in commands:
        argv = redact_words(command.command)
        blank = CommandRun(id=command.id, argv=argv, status="completed", exit_code=0, root=tree.root)
        like = next(of_trial(case, blank))
        shown = {"check": command.id, "kind": like.kind, "command": like.command}
        watch = new_watch(case, tree.root, tree.branch, version=as_stored(tree.version), **shown)
        if not any(_repeats(watch, other) for other in sources.watches.live):
            settings = case.settings.model_copy(update={"evidence": EvidenceSettings(commands=(command,))})
            session = case.session.model_copy(deep=True)  # It goes on meanwhile.
            own = replace(case.moved_to(case.place, settings), session=session, now=watch.started_at, drafts=Drafts())
            later = replace(bench, deadline=time.monotonic() + WATCH_SECONDS, is_apart=True)
            config = sources.projects.config_at(tree.root, case.place)
            await sources.watches.start(watch, partial(_try, own, sources.watches, config, later, tree, watch))


def _repeats(new: Watch, old: Watch) -> bool:
    same = ((each.repository, each.check, each.command, each.version.id) for each in (new, old))
    return len(set(same)) == 1


async def _try(case: Case, watches: Watches, config: Config, bench: Bench, tree: ChangedTree, watch: Watch) -> None:
    trying = asyncio.create_task(run_commands(case, bench, tree))
    version, pause = tree.version, float(LOOK_SECONDS)
    try:
        while True:
            has_ended, _ = await asyncio.wait([trying], timeout=pause)
            began, before = time.monotonic(), version
            version = await asyncio.to_thread(version_at, case.place, case.session.ledger.edited_files())
            if not _is_same_code(before, version):
                return await watches.stop(watch)
            watch.version, pause = as_stored(version), max(LOOK_SECONDS, (time.monotonic() - began) / LOOK_SHARE)
            if has_ended:
                break
    finally:
        trying.cancel()
        await asyncio.gather(trying, return_exceptions=True)
    (run,) = trying.result()
    return await watches.report(watch, config, _conclude(case, tree, watch, run), run.is_held_against_the_job)


def _is_same_code(old: CodeVersion, new: CodeVersion) -> bool:
    """A check may write reports, which git does not always ignore."""

    def without_reports(version: CodeVersion) -> str:
        new = (path for path, (committed, _) in version.files.items() if not committed)
        return id_without(version, [path for path in new if not (paths.is_code(path) or paths.is_test(path))])

    return old.id == new.id or (new.id not in ("", NOT_TAKEN) and without_reports(old) == without_reports(new))


def _conclude(case: Case, tree: ChangedTree, watch: Watch, run: CommandRun) -> list[Result]:
    """The user may have gone on with the prose, so of all that changed beside it only a loss is told."""
    known = {"version": watch.version.model_copy(update={"drafts": tree.version.drafts}), "edits": tokens_of(case)}
    found = [each.model_copy(update={**known, "branch": tree.branch}) for each in of_trial(case, run)]
    watch.is_live, watch.status = False, found[0].status
    watch.failing = tuple(dict.fromkeys(name for each in found for name in _failing_in(each)))
    notes = {
        "passed": [trial_wording.flakiness(run)] * bool(run.flaky or run.excuse),
        "failed": [trial_wording.failure(run)],
        "unknown": [run.note],
    }[found[0].status]
    notes += [trial_wording.side_effects(run)] if run.touched and run.touched.deleted else []
    watch.note = excerpt(" ".join(notes), 1000)
    found += (each.model_copy(update=known) for each in of_proof(case, run))
    return found if run.status == "completed" else []


def _failing_in(result: Result) -> list[str]:
    """As a receipt names them."""
    if result.status != "failed":
        return []
    return ([fault.label for fault in result.faults] or ["tests"]) if result.kind is CheckKind.TESTS else [result.tool]
