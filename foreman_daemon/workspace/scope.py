"""Whether a folder belongs to one of the repositories that the user has chosen to supervise."""

import os
from collections.abc import Sequence

from foreman_daemon.core.case import Place
from foreman_daemon.workspace.git import find_root, git_dirs


def in_scope(place: Place, repositories: Sequence[str] | None) -> bool:
    """Subfolders and linked worktrees of a listed repository count; nested repositories and other clones do not."""
    if repositories is None:
        return True
    listed = (os.path.realpath(place.home + path[1:] if path.startswith("~") else path) for path in repositories)
    ours = _identity(place.cwd, place.root)
    return any(os.path.isdir(path) and _identity(path, find_root(path)) == ours for path in listed)


def _identity(folder: str, root: str | None) -> str:
    """The common git directory. Outside git, the folder itself."""
    return os.path.realpath(git_dirs(root)[1]) if root else folder
