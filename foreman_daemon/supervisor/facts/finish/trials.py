"""The results of the evidence commands. Each runs in the tree whose settings name it, and only there."""

import asyncio
import os
import time

from foreman_daemon.core.case import Case, Unknown
from foreman_daemon.core.changes import ChangedTree, Changes
from foreman_daemon.core.events import Finish
from foreman_daemon.core.settings import REPOSITORY_FILE, EvidenceSettings, Settings
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import COMMANDS
from foreman_daemon.supervisor.facts.finish.background import run_or_start
from foreman_daemon.supervisor.facts.finish.commands import FINISH_SECONDS, TRIALS_SHARE, Bench, recorded
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.workspace.checkpoints.worth import place_at, tree_root


async def _gather(case: Case, sources: Sources) -> tuple[CommandRun, ...] | Unknown:
    here, changes = tree_root(case.place), case.known(CHANGES)
    trees = changes.trees if changes else (ChangedTree(here, case.session.job.model_copy(update={"root": here})),)
    seconds = min(FINISH_SECONDS, (sources.deadline - time.monotonic()) * TRIALS_SHARE)
    bench = Bench(sources.checkpoints, sources.variables, time.monotonic() + seconds, COMMANDS in sources.for_rules)
    runs: list[CommandRun] = []
    for tree in (each for each in trees if each.is_checked_out):
        root, is_first = tree.root, tree is trees[0]
        is_nested = bool(tree.inside) and root != case.job_root
        settings = case.settings if root == here and not is_nested else _settings_at(root, case, sources, is_nested)
        if is_first and changes and _ends_trust(changes) and not settings.evidence.commands:
            return Unknown(f"{REPOSITORY_FILE} was changed or removed; see `foremand trust`")
        if not settings.evidence.commands:
            continue
        there = case.moved_to(case.place if root == here else place_at(root, case.place), settings)
        if root != here:
            there = await asyncio.to_thread(sources.projects.reaching, there, [root])
        if changes:
            there.provide(CHANGES, changes.of(tree))
        found = await run_or_start(there, sources, bench, tree, sources.commands if is_first else ())
        runs += found if root == here else (_seen_from(root, run) for run in found)
    case.detail.commands = list(map(recorded, runs))
    return tuple(runs)


def _settings_at(root: str, case: Case, sources: Sources, is_nested: bool) -> Settings:
    """The commands of the user's own settings run once, in the outer tree."""
    config = sources.projects.config_at(root, case.place)
    if not is_nested:
        return config.settings
    file = config.repository
    evidence = file.settings.evidence if file and file.trusted else EvidenceSettings()
    return config.settings.model_copy(update={"evidence": evidence})


def _ends_trust(changes: Changes) -> bool:
    """A change to the repository's settings ends their trust, and the user has to hear that no check ran."""
    return any(each.path == REPOSITORY_FILE and "evidence" in (each.before or "") for each in changes.files)


def _seen_from(root: str, run: CommandRun) -> CommandRun:
    """By a name that tells its tree."""
    return run if run.reused == "trial" else run.model_copy(update={"id": f"{os.path.basename(root)}/{run.id}"})


PROVIDER = FactProvider(COMMANDS, lambda case: isinstance(case.event, Finish), _gather)
