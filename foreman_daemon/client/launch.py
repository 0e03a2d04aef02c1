"""Starts the daemon: one for a data directory, however many callers race."""

import _socket
import contextlib
import fcntl
import os
import sys
import time
from collections.abc import Mapping

from foreman_daemon.client.layout import Layout
from foreman_daemon.version import VERSION

BACKLOG = 1024
SUCCESSOR_SECONDS = 10
LOCK_FD, SOCKET_FD = 3, 4
# A daemon that a hook starts serves every later caller, so it takes none of this caller's keys or settings.
_KEPT = ("HOME", "PATH", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "PYTHONUSERBASE", "LD_LIBRARY_PATH")
_DESKTOP = ("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "DISPLAY")  # For an alert that no event sets off.


def claim(layout: Layout) -> tuple[int, int] | None:
    """The descriptors of the lock and of the listening socket, or None while another process holds the lock.

    The socket listens before the daemon has imported anything, so callers wait in its backlog and need not poll.
    """
    layout.prepare()
    lock = os.open(layout.lock, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    os.ftruncate(lock, 0)
    for stale in (layout.socket, layout.successor):
        with contextlib.suppress(FileNotFoundError):
            os.unlink(stale)
    os.close(os.open(layout.starting, os.O_CREAT | os.O_WRONLY, 0o600))
    listener = _socket.socket(_socket.AF_UNIX)
    listener.bind(layout.socket)
    os.chmod(layout.socket, 0o600)
    listener.listen(BACKLOG)
    return lock, listener.detach()


def holder(layout: Layout) -> int | None:
    """The pid of the daemon that holds the lock; 0 if it has not written it yet; None if there is none."""
    try:
        with open(layout.lock, "rb") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return int(lock.read() or 0)
    except (FileNotFoundError, NotADirectoryError):
        pass
    return None


def launch(layout: Layout, environment: Mapping[str, str] | None = None) -> bool:
    """Start a daemon in the background, unless one holds the lock."""
    claimed = None if _kept_for_another(layout) else claim(layout)
    if claimed is None:
        return False
    if environment is None:
        environment = {name: os.environ[name] for name in _KEPT + _DESKTOP if name in os.environ}
    log = os.open(layout.log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    child = os.fork()
    if child == 0:
        try:
            os.setsid()
            # The second fork takes it out of the host's process tree, which a host may kill whole at a timeout.
            if os.fork() == 0:
                _become_daemon(layout, [os.open(os.devnull, os.O_RDONLY), log, log, *claimed], environment)
        finally:
            os._exit(0)
    for descriptor in (*claimed, log):
        os.close(descriptor)
    with contextlib.suppress(ChildProcessError):  # A host may leave SIGCHLD ignored.
        os.waitpid(child, 0)
    return True


def _kept_for_another(layout: Layout) -> bool:
    """During an upgrade the older shims wait, or one of them would start the older daemon again."""
    try:
        with open(layout.successor, encoding="utf-8") as note:
            return note.read() != VERSION and abs(time.time() - os.fstat(note.fileno()).st_mtime) < SUCCESSOR_SECONDS
    except OSError:
        return False


def _become_daemon(layout: Layout, descriptors: list[int], environment: Mapping[str, str]) -> None:
    """Keep only `descriptors`, as numbers 0 to 4, and run the daemon."""
    count = len(descriptors)
    for number, copy in enumerate([fcntl.fcntl(descriptor, fcntl.F_DUPFD, count) for descriptor in descriptors]):
        os.dup2(copy, number)
    os.closerange(count, max(map(int, os.listdir("/dev/fd"))) + 1)
    os.chdir("/")
    # Hosts send paths in UTF-8, whatever the locale of the first caller.
    command = [sys.executable, "-P", "-X", "utf8", "-m", "foreman_daemon.daemon", layout.data_dir]
    os.execve(sys.executable, command, environment)
