"""Whether this process is still the daemon of its data directory."""

import asyncio
import contextlib
import logging
import os
import time

from foreman_daemon import version
from foreman_daemon.client.layout import Layout

log = logging.getLogger(__name__)


def _identity(path: str) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    # The code is not held open, so a new file may get the old one's inode: its time tells them apart.
    return found.st_ino, found.st_mtime_ns if path == version.__file__ else found.st_dev


class DaemonLock:
    def __init__(self, layout: Layout, lock: int) -> None:
        self.open_requests = 0
        self.database_damaged = False
        self.ended = asyncio.Event()
        self._layout = layout
        self._active_at = time.monotonic()
        self._files = {path: _identity(path) for path in (layout.socket, layout.database, version.__file__)}
        held = os.fstat(lock)
        self._files[layout.lock] = held.st_ino, held.st_dev

    def holds(self) -> bool:
        """False from the moment that the data directory is deleted or the code is upgraded.

        SQLite would go on committing to an unlinked file without an error, so every request asks.
        """
        for path, identity in self._files.items():
            if _identity(path) != identity:
                self.step_down(f"{path} was removed or replaced")
        return not self.ended.is_set()

    def is_own(self, path: str) -> bool:
        return _identity(path) == self._files[path]

    def step_down(self, reason: str) -> None:
        if self.ended.is_set():
            return
        log.info("stopping: %s", reason)
        self.ended.set()
        if self.is_own(self._layout.socket):  # Otherwise the path is a successor's.
            with contextlib.suppress(OSError):
                os.unlink(self._layout.socket)

    def make_way(self, release: str) -> None:
        with contextlib.suppress(OSError), open(self._layout.successor, "w", encoding="utf-8") as note:
            note.write(release)
        self.step_down(f"release {release} called")

    def note_activity(self) -> None:
        self._active_at = time.monotonic()

    def idle_seconds(self) -> float:
        return 0 if self.open_requests else time.monotonic() - self._active_at
