"""What trials must not leave behind or share: a scratch folder, and a repository's one turn to run its checks."""

import asyncio
import contextlib
import fcntl
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import AsyncIterator
from pathlib import Path

from foreman_daemon.workspace.git import git_dirs

PREFIX = "foreman-trial-"
POLL_SECONDS = 0.05
# It tries twice: after a kill, the command may still be writing there for a moment. Go makes read-only folders.
_REMOVER = 'read -r _; rm -rf "$@" || { sleep 1; chmod -R u+rwX "$@"; rm -rf "$@"; }'


@contextlib.asynccontextmanager
async def turn_in(root: str, deadline: float, is_apart: bool = False) -> AsyncIterator[bool]:
    """Whether the turn came in time. Worktrees share it, as their tests may share a port or a database."""
    common = git_dirs(root)[1] + "/objects" * is_apart  # Those in the background take turns among themselves.
    lock = os.open(common if os.path.isdir(common) else root, os.O_RDONLY)
    try:
        while not (taken := _take(lock)) and time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS)
        yield taken
    finally:
        os.close(lock)


@contextlib.asynccontextmanager
async def scratch_folder(patience: float | None) -> AsyncIterator[str]:
    """A shell removes it when our end of a pipe closes, which it also does if this process is killed.

    That is waited for no longer than `patience`, in seconds. The shell holds the folder's lock until it has done.
    """
    folder = os.path.realpath(tempfile.mkdtemp(prefix=PREFIX))
    lock = os.open(folder, os.O_RDONLY)
    try:
        _take(lock)
        remover = subprocess.Popen(
            ("/bin/sh", "-c", _REMOVER, "sh", folder, *_abandoned(os.path.dirname(folder))),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.defpath},
            cwd="/",
            pass_fds=[lock],
            start_new_session=True,
        )
        reaper = threading.Thread(target=remover.wait, daemon=True)
        reaper.start()
        try:
            yield folder
        finally:
            assert remover.stdin
            remover.stdin.close()
            await asyncio.to_thread(reaper.join, patience)
    finally:
        os.close(lock)


def _abandoned(parent: str) -> list[str]:
    """Those whose remover was killed too, or lost its power."""
    found = []
    for folder in Path(parent).glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):
            lock = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW | os.O_DIRECTORY)
            about = os.fstat(lock)
            if about.st_uid == os.getuid() and about.st_mtime < time.time() - 60 and _take(lock):
                found.append(str(folder))
            os.close(lock)
    return found


def _take(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError)  # Some network file systems lock no folder.
    return True
