"""The tree at a prompt: its checkpoint, and the uncommitted work in it, from one `git status`."""

import asyncio

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Prompt
from foreman_daemon.core.ownership import Snapshot
from foreman_daemon.judge.guard.facts import SNAPSHOT
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.workspace.checkpoints.model import CheckpointKind
from foreman_daemon.workspace.snapshot import snapshot_of
from foreman_daemon.workspace.stamps import file_clock


async def _gather(case: Case, sources: Sources) -> Snapshot:
    at = file_clock()
    reason = case.event.text.strip() if isinstance(case.event, Prompt) else "supervision began in mid-run"
    taken = await sources.checkpoints.take_for(case, reason, kind=CheckpointKind.PROMPT)
    checkpoint, status = (taken.checkpoint.id, taken.status) if taken else ("", None)
    return await asyncio.to_thread(snapshot_of, case.place, at, checkpoint, status)


PROVIDER = FactProvider(SNAPSHOT, lambda case: case.new_job or isinstance(case.event, Prompt), _gather)
