"""The versions of files, and the clock that dates them."""

import contextlib
import os
import stat
import sys
import time

from foreman_daemon.core.ownership import Stamp
from foreman_daemon.core.stakes import Copy, Retouch, Write

_CLOCK_REALTIME_COARSE = 5
CLOCK_TICK = 0.01  # By which the time of a file may lag.


def file_clock() -> float:
    """Linux dates files by a clock that lags by up to a tick, so a call's first write can seem older than the call."""
    return time.clock_gettime(_CLOCK_REALTIME_COARSE if sys.platform == "linux" else time.CLOCK_REALTIME)


def stamp_of(path: str, files_only: bool = False) -> Stamp | None:
    try:
        found = os.lstat(path)
    except (OSError, ValueError):
        return None
    if files_only and not stat.S_ISREG(found.st_mode):
        return None
    return Stamp(found.st_mtime, found.st_ctime, found.st_ino % 2**63)


def read_start(path: str, most: int) -> str | None:
    """The start of a plain file, if it can be read."""
    if not (stamp_of(resolved(path), files_only=True) and os.access(path, os.R_OK)):
        return None
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read(most)


def resolved(path: str, follow: bool = True) -> str:
    """With links resolved, and each name in the letter case that it has on disk.

    Without `follow` a link at the end stays, unless a slash comes after it.
    """
    folder, name = os.path.split(path)
    try:
        real = os.path.realpath(path) if follow or not name else os.path.join(os.path.realpath(folder), name)
        return _as_listed(real)
    except ValueError:
        return path


def _as_listed(path: str) -> str:
    """On a disk that ignores letter case, as macOS's does, `NOTES.md` names the file that git knows as `notes.md`."""
    listed = ""
    for name in path.split("/")[1:]:
        if (other := name.swapcase()) != name and os.access(f"{listed}/{other}", os.F_OK):
            with contextlib.suppress(OSError):
                names = os.listdir(listed or "/")
                if name not in names and os.access(f"{listed}/{name}", os.F_OK):
                    name = next((each for each in names if each.casefold() == name.casefold()), name)
        listed += f"/{name}"
    return listed


def landing(effect: Write | Copy | Retouch) -> str:
    """The path that is really written."""
    if isinstance(effect, Copy) and effect.source and os.path.isdir(effect.path):
        return resolved(os.path.join(effect.path, os.path.basename(effect.source)))
    return resolved(effect.path, follow=not (isinstance(effect, Copy) and effect.moves))


def decoded(content: bytes) -> str | None:
    """None if it is binary. It has one kind of line ending, since a commit and a checkout may differ in theirs."""
    return None if b"\0" in content else content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
