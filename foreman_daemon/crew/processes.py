"""Finds and ends all that a child started.

Pi gives each shell command a process group of its own, and a background command outlives its shell. So neither the
group nor the tree holds them all, but each inherits a mark in its environment. A reused pid does not have it.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from foreman_daemon.core.text import digest

if TYPE_CHECKING:
    from psutil import Process

MARK_VARIABLE = "FOREMAN_CREW_TURN"
KILL_SECONDS = 5


def mark_prefix(data_dir: str) -> str:
    """What the marks of one daemon, and of its successors, begin with."""
    return f"{digest(data_dir)}:"


def marks_of(pid: int) -> list[str]:
    """Those of a process and of its ancestors, the nearest first."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [mark for each in (process, *process.parents()) if (mark := _mark(each))]
    return []


def kill_marked(prefix: str, child_pid: int | None = None) -> None:
    """Kill the child and each process whose mark begins with `prefix`, with their descendants. Waits for their end."""
    import psutil

    doomed: set[Process] = set()
    deadline = time.monotonic() + KILL_SECONDS
    # All are stopped before any is killed: a stopped process starts no other, and keeps its children findable.
    while (
        found := set(_members(prefix, child_pid, {each.pid for each in doomed})) - doomed
    ) and time.monotonic() < deadline:
        doomed |= found
        for process in found:
            with suppress(psutil.Error):
                process.suspend()
    for process in doomed | found:
        with suppress(psutil.Error):
            process.kill()
    while any(map(_alive, doomed)) and time.monotonic() < deadline:
        time.sleep(0.005)


def _members(prefix: str, child_pid: int | None, leaders: set[int]) -> Iterator["Process"]:
    """macOS may refuse to show an environment, so the child, and the sessions that `leaders` began, need no mark."""
    import psutil

    own = os.getpid()
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            if not (session := os.getsid(pid)):
                continue  # The kernel's own threads, which are most of the list.
            process = psutil.Process(pid)
            # The daemon runs git in a child's environment too, and must be left to finish a checkpoint.
            marked = _mark(process).startswith(prefix) and process.ppid() != own
            if pid != own and (marked or pid == child_pid or session in leaders):
                yield from (each for each in (process, *process.children(recursive=True)) if each.pid != own)


def _mark(process: "Process") -> str:
    import psutil

    with suppress(psutil.Error, OSError):
        return process.environ().get(MARK_VARIABLE, "")
    return ""


def _alive(process: "Process") -> bool:
    import psutil

    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
