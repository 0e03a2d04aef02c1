"""The present text of the files that a call would replace whole with a text that has an elision comment."""

import asyncio

from foreman_daemon.core.case import Case
from foreman_daemon.judge.guard.elisions import suspect_writes
from foreman_daemon.judge.guard.facts import REPLACED_TEXTS
from foreman_daemon.judge.readers.code.files import LARGEST_FILE
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.stamps import read_start


def _texts(case: Case) -> dict[str, str]:
    return {write.path: read_start(write.path, LARGEST_FILE) or "" for write in suspect_writes(case)}


PROVIDER = FactProvider(REPLACED_TEXTS, suspect_writes, lambda case, _: asyncio.to_thread(_texts, case))
