"""The only place that runs git."""

import os


def find_root(cwd: str) -> str | None:
    """The top of the working tree around `cwd`. It starts no process, so it may run on every call."""
    while not os.path.lexists(os.path.join(cwd, ".git")):
        cwd, name = os.path.split(cwd)
        if not name:
            return None
    return cwd
