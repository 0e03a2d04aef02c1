"""A checkpoint of each other tree, before the job first does something there."""

import asyncio

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.ledger import TreeStart
from foreman_daemon.judge.finish.facts import NEW_TREES
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.supervisor.projects import is_a_tree_apart
from foreman_daemon.workspace.checkpoints.model import CheckpointKind
from foreman_daemon.workspace.checkpoints.worth import place_at
from foreman_daemon.workspace.snapshot import snapshot_of

MOST_TREES = 8


def _applies(case: Case) -> object:
    may_write = case.effects or (case.script and not case.script.read_only)
    return isinstance(case.event, ToolCall) and case.projects and may_write


async def _gather(case: Case, sources: Sources) -> tuple[TreeStart, ...]:
    known, found = {tree.root for tree in case.session.ledger.trees}, []
    new = [each for each in case.projects if each.root not in known and is_a_tree_apart(each.root, case)]
    for project in new[: MOST_TREES - len(known)]:
        there = case.moved_to(place_at(project.root, case.place), project.settings)
        taken = await sources.checkpoints.take_for(there, case.session.job.text, kind=CheckpointKind.PROMPT)
        checkpoint, status = (taken.checkpoint.id, taken.status) if taken else ("", None)
        start = await asyncio.to_thread(snapshot_of, there.place, case.now, checkpoint, status)
        found.append(
            TreeStart(project.root, start.baseline, None if start.versions is None else start.head, start.log_size)
        )
    return tuple(found)


PROVIDER = FactProvider(NEW_TREES, _applies, _gather)
