"""Finds the keys and local settings in a folder that is too large to walk at each prompt.

A folder's names are read once, and again only when its own time has changed. What one search has no time for, the next
takes up.
"""

import os
import stat
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, islice

from foreman_daemon.workspace.checkpoints.disk import stamp_of
from foreman_daemon.workspace.checkpoints.names import most_missed_first, named_as_precious
from foreman_daemon.workspace.checkpoints.walking import is_environment, is_repository

MOST_KEYS = 200
MOST_RANKED = 5000
MOST_NAMES = 2_000_000  # Directly in one folder.
MOST_LOOKED_AT_AGAIN = 10_000  # Folders. Past that they take turns.
MOST_REMEMBERED = 32


@dataclass(frozen=True, slots=True)
class _Listing:
    stamp: str
    keys: list[str]
    folders: list[str]


# For each folder that was searched, those below it, the one that was looked at last at the end. None if it is unread.
_remembered: dict[tuple[str, str], dict[str, _Listing | None]] = {}


def find_keys(root: str, start: str, skips: Callable[[str], bool], deadline: float) -> list[str]:
    known = dict(_remembered.get((root, start), {}))  # Another session's thread may be reading it.
    unread = [folder for folder, listing in known.items() if listing is None]
    due = deque(dict.fromkeys([start, *islice(known, MOST_LOOKED_AT_AGAIN), *unread]))
    while due and time.monotonic() < deadline:
        folder = due.popleft()
        try:
            known[folder] = listing = _listing(root, folder, known.pop(folder, None), skips)
        except OSError:
            continue
        new = [below for below in listing.folders if below not in known]
        known |= dict.fromkeys(new)
        due += new
    if len(_remembered) >= MOST_REMEMBERED:
        _remembered.clear()
    _remembered[root, start] = known
    fewest_first = sorted((listing.keys for listing in known.values() if listing and listing.keys), key=len)
    return most_missed_first(list(islice(chain.from_iterable(fewest_first), MOST_RANKED)))[:MOST_KEYS]


def _listing(root: str, folder: str, last: _Listing | None, skips: Callable[[str], bool]) -> _Listing:
    found = os.lstat(path := os.path.join(root, folder).rstrip("/"))
    if not stat.S_ISDIR(found.st_mode):
        raise NotADirectoryError(path)
    stamp = stamp_of(found)
    if last and stamp and last.stamp == stamp:
        return last
    if folder and (is_environment(root, folder) or is_repository(root, folder)):
        return _Listing(stamp, [], [])
    files, folders = list[str](), list[str]()
    with os.scandir(path) as entries:
        for entry in islice(entries, MOST_NAMES):
            (folders if entry.is_dir(follow_symlinks=False) else files).append(entry.name)
    keys = [key for key in named_as_precious(folder, files) if not skips(key)]
    below = (f"{folder}{name}/" for name in folders if name != ".git")
    return _Listing(stamp, most_missed_first(keys)[:MOST_KEYS], [each for each in below if not skips(each)])
