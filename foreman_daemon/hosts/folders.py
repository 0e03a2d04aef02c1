"""Finds the folder that a host means when its name is not UTF-8, and so cannot be written in JSON."""

import contextlib
import os
from itertools import islice

from foreman_daemon.core.text import storable

MOST_NAMES = 10_000


def as_on_disk(path: str) -> str:
    """Such bytes arrive as question marks or replacement characters. A name that two folders fit stays as it is."""
    if not {"?", "\ufffd"} & set(path) or os.path.lexists(path):
        return path
    found = "/"
    for name in path.split("/"):
        fitting = [] if os.path.lexists(os.path.join(found, name)) else _fitting(found, name)
        found = os.path.join(found, fitting[0] if len(fitting) == 1 else name)
    return found


def _fitting(folder: str, name: str) -> list[str]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        names = (entry.name for entry in islice(entries, MOST_NAMES))
        return [each for each in names if name in (storable(each), os.fsencode(each).decode(errors="replace"))]
    return []
