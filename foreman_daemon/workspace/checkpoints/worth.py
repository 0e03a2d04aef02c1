"""Which folder a checkpoint covers."""

import os

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import within


def is_too_wide(folder: str, place: Place) -> bool:
    """A home directory, the folders above it, /tmp and the data directory are never taken whole."""
    is_everyones = folder in ("/tmp", "/var/tmp", "/private/tmp") or within(place.home, folder)
    return is_everyones or (within(folder, place.data_dir) and not _is_checkout(folder, place))


def _is_checkout(folder: str, place: Place) -> bool:
    """A subagent may have a worktree inside the data directory."""
    return folder == place.root != place.data_dir


def tree_root(place: Place) -> str:
    """The folder that a checkpoint covers. A repository of dotfiles does not make a home directory one project."""
    return place.root if place.root and not is_too_wide(place.root, place) else place.cwd


def place_at(root: str, place: Place) -> Place:
    """The place whose tree is exactly `root`, whether or not that is still a repository."""
    return Place(root, root if os.path.lexists(f"{root}/.git") else None, place.home, place.data_dir)
