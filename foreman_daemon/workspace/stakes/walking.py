"""Walks folders, within a limit."""

import os
from collections import deque
from collections.abc import Callable, Iterator

MOST_ENTRIES = 20_000


def walk(top: str, enters: Callable[[os.DirEntry[str]], bool]) -> Iterator[os.DirEntry[str]]:
    """Breadth first, so that the limit cuts off what is deepest. Links are not followed."""
    folders, seen = deque([top]), 0
    while folders and seen < MOST_ENTRIES:
        try:
            with os.scandir(folders.popleft()) as listing:
                entries = [entry for _, entry in zip(range(MOST_ENTRIES - seen), listing, strict=False)]
        except (OSError, ValueError):
            continue
        seen += len(entries)
        for entry in sorted(entries, key=lambda entry: entry.name):
            yield entry
            if entry.is_dir(follow_symlinks=False) and enters(entry):
                folders.append(entry.path)
