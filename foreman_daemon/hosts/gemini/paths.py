"""Which file Gemini CLI changes when the path that it is given names none."""

import os
from collections import deque
from contextlib import suppress
from itertools import islice

MOST_FOLDERS = 100  # It looks in 50, but leaves out those that git ignores.
MOST_NAMES = 2000
_SKIPPED = (".git", "node_modules", ".venv")


def file_meant(path: str, cwd: str, searches: bool) -> str:
    """It drops the `@` of a mention. A replacement goes to the one file nearby whose path ends with `path`."""
    if os.path.isabs(path) or os.path.lexists(os.path.join(cwd, path)):
        return path
    if path.startswith("@") and not os.path.lexists(os.path.join(cwd, path.partition("/")[0])):
        path = path[1:]
    if not searches or os.path.lexists(os.path.join(cwd, path)):
        return path
    found = [each for folder in _folders(cwd) if os.path.isfile(each := os.path.join(folder, path))]
    return found[0] if len(found) == 1 else path


def _folders(top: str) -> list[str]:
    """The nearest first."""
    seen: list[str] = []
    waiting = deque([top])
    while waiting and len(seen) < MOST_FOLDERS:
        seen.append(waiting.popleft())
        with suppress(OSError), os.scandir(seen[-1]) as entries:
            kept = (entry for entry in islice(entries, MOST_NAMES) if entry.name not in _SKIPPED)
            waiting += [entry.path for entry in kept if entry.is_dir(follow_symlinks=False)]
    return seen
