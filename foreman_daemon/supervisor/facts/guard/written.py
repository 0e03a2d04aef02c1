"""The files that a call named and did write, as they are now."""

import asyncio

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Edit, Ending, ToolResult
from foreman_daemon.core.ownership import Stamp
from foreman_daemon.core.stakes import Write
from foreman_daemon.judge.guard.effects.activity import written_paths
from foreman_daemon.judge.guard.facts import WRITTEN
from foreman_daemon.judge.guard.memory.activity import call_began_at
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.stamps import landing, stamp_of

MOST_PATHS = 200


def _applies(case: Case) -> object:
    return isinstance(case.event, ToolResult) and case.event.ending is not Ending.NEVER_RAN and written_paths(case)


def _stamps(case: Case) -> dict[str, Stamp]:
    assert isinstance(case.event, ToolResult)
    began = 0 if isinstance(case.event.call.operation, Edit) and not case.event.failed else call_began_at(case)
    paths = (landing(Write("", path)) for path in written_paths(case)[:MOST_PATHS])
    return {path: stamp for path in paths if (stamp := stamp_of(path, files_only=True)) and stamp.modified >= began}


PROVIDER = FactProvider(WRITTEN, _applies, lambda case, _: asyncio.to_thread(_stamps, case))
