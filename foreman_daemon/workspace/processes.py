"""Finds and ends all that a subagent or a check has started.

A fixture gives its server a session of its own, and a background command outlives its shell. So neither the process
group nor the tree holds them all, but each inherits a mark in its environment. A reused pid does not have it.
"""

import os
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import suppress

import psutil

KILL_SECONDS = 5


def marks_of(variable: str, pid: int) -> list[str]:
    """Those of a process and of its ancestors, the nearest first."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [mark for each in (process, *process.parents()) if (mark := _mark(each, variable))]
    return []


def family_of(pid: int) -> list[psutil.Process]:
    """The process and its descendants, as they are now."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def kill_marked(variable: str, prefix: str, known: Collection[psutil.Process] = ()) -> None:
    """Kill the `known` processes and each whose mark begins with `prefix`, with their descendants, and wait."""
    doomed: set[psutil.Process] = set()
    deadline = time.monotonic() + KILL_SECONDS
    # All are stopped before any is killed: a stopped process starts no other, and keeps its children findable.
    while (found := set(_members(variable, prefix, {*known, *doomed})) - doomed) and time.monotonic() < deadline:
        doomed |= found
        for process in found:
            with suppress(psutil.Error):
                process.suspend()
    for process in doomed | found:
        with suppress(psutil.Error):
            process.kill()
    while any(map(_alive, doomed)) and time.monotonic() < deadline:
        time.sleep(0.005)


def _members(variable: str, prefix: str, known: set[psutil.Process]) -> Iterator[psutil.Process]:
    """macOS may refuse to show an environment, so the `known` ones, and the sessions that they began, need no mark."""
    own, leaders = os.getpid(), {process.pid for process in known if process.is_running()}
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            if not (session := os.getsid(pid)):
                continue  # The kernel's own threads, which are most of the list.
            process = psutil.Process(pid)
            # The daemon runs git in a child's environment too, and must be left to finish a checkpoint.
            marked = _mark(process, variable).startswith(prefix) and process.ppid() != own
            if pid != own and (marked or pid in leaders or session in leaders):
                yield from (each for each in family_of(pid) if each.pid != own)


def _mark(process: psutil.Process, variable: str) -> str:
    with suppress(psutil.Error, OSError):
        return process.environ().get(variable, "")
    return ""


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


if __name__ == "__main__":  # After the process that started a check was killed.
    kill_marked(sys.argv[1], sys.argv[2])
