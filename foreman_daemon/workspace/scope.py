"""Whether a folder belongs to one of the repositories that the user has chosen to supervise."""

import os
from collections.abc import Sequence

from foreman_daemon.core.case import Place
from foreman_daemon.workspace.git import find_root


def in_scope(place: Place, repositories: Sequence[str] | None) -> bool:
    """Subfolders and linked worktrees of a listed repository count; nested repositories and other clones do not."""
    if repositories is None:
        return True
    listed = (os.path.realpath(place.home + path[1:] if path.startswith("~") else path) for path in repositories)
    ours = _identity(place.cwd, place.root)
    return any(os.path.isdir(path) and _identity(path, find_root(path)) == ours for path in listed)


def _identity(folder: str, root: str | None) -> str:
    """The common git directory, found without starting git. Outside git, the folder itself."""
    if root is None:
        return folder
    own = _followed(root, ".git") or os.path.join(root, ".git")
    return os.path.realpath(_followed(own, "commondir") or own)


def _followed(folder: str, name: str) -> str | None:
    """Where a file that holds a path leads."""
    pointer = os.path.join(folder, name)
    if not os.path.isfile(pointer):
        return None
    with open(pointer, "rb") as file:
        return os.path.join(folder, os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip())
