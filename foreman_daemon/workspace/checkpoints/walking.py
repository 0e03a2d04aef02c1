"""Lists the files of a folder that git says nothing about."""

import os
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from foreman_daemon.workspace.checkpoints.names import EVERYWHERE

TOO_MANY = "too many files"


@dataclass(slots=True)
class Walked:
    files: list[str] = field(default_factory=list)
    repositories: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)


def walk(root: str, start: str, skips: Callable[[str], bool], most: int, deadline: float, nested: bool) -> Walked:
    """Nearest first, so that the limit of `most` names cuts off what is deepest. No one folder gets more than half.

    Repositories below `start` are entered only with `nested`.
    """
    found, folders, most_each = Walked(), deque([start]), most // 2
    while folders and most > 0 and time.monotonic() < deadline:
        folder = folders.popleft()
        if folder and is_environment(root, folder):
            found.skipped.append(folder)
            continue
        try:
            entries = listed(root, folder, most_each + 1)
        except OSError:
            found.left_out[folder or EVERYWHERE] = "not readable"
            continue
        if len(entries) > most_each:
            found.left_out[folder or EVERYWHERE] = TOO_MANY
        most -= len(entries)
        for path in entries:
            if f"/{path}".endswith(("/.git", "/.git/")) or skips(path):
                found.skipped.append(path)
            elif not path.endswith("/"):
                found.files.append(path)
            elif nested or not is_repository(root, path):
                folders.append(path)
            else:
                found.repositories.append(path)
    if folders:
        found.left_out[start or EVERYWHERE] = TOO_MANY
    return found


def listed(root: str, folder: str, most: int) -> list[str]:
    try:
        with os.scandir(os.path.join(root, folder)) as entries:
            return [folder + each.name + "/" * each.is_dir(follow_symlinks=False) for each in islice(entries, most)]
    except (FileNotFoundError, NotADirectoryError):
        return []


def is_environment(root: str, folder: str) -> bool:
    return os.path.lexists(os.path.join(root, folder, "pyvenv.cfg"))


def is_repository(root: str, folder: str) -> bool:
    return os.path.lexists(os.path.join(root, folder, ".git"))
