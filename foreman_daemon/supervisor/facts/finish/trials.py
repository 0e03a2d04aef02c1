"""The results of the evidence commands. Each runs in the tree whose settings name it, and only there."""

import asyncio
import os
import time

from foreman_daemon.core.case import Case, Unknown
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.events import Finish
from foreman_daemon.core.script import within
from foreman_daemon.core.settings import REPOSITORY_FILE, EvidenceSettings, Settings
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import COMMANDS
from foreman_daemon.supervisor.facts.finish.changes import changes_of
from foreman_daemon.supervisor.facts.finish.commands import FINISH_SECONDS, TRIALS_SHARE, Bench, recorded, run_commands
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.workspace.checkpoints.worth import place_at, tree_root
from foreman_daemon.workspace.git import roots_around


async def _gather(case: Case, sources: Sources) -> tuple[CommandRun, ...] | Unknown:
    here, changes = tree_root(case.place), case.known(CHANGES)
    top = changes.root if changes and changes.root else here
    seconds = min(FINISH_SECONDS, (sources.deadline - time.monotonic()) * TRIALS_SHARE)
    bench = Bench(sources.checkpoints, sources.variables, time.monotonic() + seconds, COMMANDS in sources.for_rules)
    runs: list[CommandRun] = []
    for root in await asyncio.to_thread(_trees, case, top):
        is_nested = root != top and within(root, top) and root != case.job_root
        settings = case.settings if root == here == top else _settings_at(root, case, sources, is_nested)
        inside = f"{os.path.relpath(root, top)}/" if is_nested else ""
        if root == top and changes and _ends_trust(changes) and not settings.evidence.commands:
            return Unknown(f"{REPOSITORY_FILE} was changed or removed; see `foremand trust`")
        if not settings.evidence.commands:
            continue
        there = case.moved_to(case.place if root == here else place_at(root, case.place), settings)
        if root != here:
            there = await asyncio.to_thread(sources.projects.reaching, there, [root])
        if changes and is_nested:
            there.provide(CHANGES, changes.below(inside))
        elif root != top:
            there.provide(CHANGES, await changes_of(there, sources))
        found = await run_commands(there, bench, sources.commands if root == top else (), inside=inside)
        runs += found if root == here else (_seen_from(here, root, run) for run in found)
    case.detail.commands = list(map(recorded, runs))
    return tuple(runs)


def _trees(case: Case, top: str) -> list[str]:
    """The tree of the job's changes, each repository inside it that holds one, and the tree that the agent has left."""
    changes = case.known(CHANGES) or Changes()
    folders = {os.path.dirname(f"{top}/{change.path}") for change in changes.files}
    nested = {root for folder in folders for root in roots_around(folder) if within(root, top)}
    left = [case.job_root] if case.job_root != (case.place.root or case.place.cwd) else []
    return list(dict.fromkeys([top, *sorted(nested), *filter(os.path.isdir, left)]))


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


def _seen_from(here: str, root: str, run: CommandRun) -> CommandRun:
    folder = os.path.relpath(os.path.join(root, run.folder), here)
    return run.model_copy(update={"id": f"{os.path.basename(root)}/{run.id}", "folder": folder})


PROVIDER = FactProvider(COMMANDS, lambda case: isinstance(case.event, Finish), _gather)
