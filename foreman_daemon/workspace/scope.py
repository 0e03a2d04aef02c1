"""Whether a folder belongs to one of the repositories that the user has chosen to supervise."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from wcmatch import glob

from foreman_daemon.core.case import Place
from foreman_daemon.core.paths import GLOB_FLAGS, compiled_glob
from foreman_daemon.core.script import within
from foreman_daemon.workspace.git import find_root, git_dirs

MOST_FOLDERS = 2000  # That are looked at in search of a repository.


@dataclass(frozen=True, slots=True)
class _Entry:
    folder: str  # The real path of all that comes before its first wildcard.
    steps: list[str]  # The rest.

    def matches(self, path: str) -> bool:
        """By name alone, so that `**` costs an event no walk."""
        return compiled_glob(self._pattern(self.steps)).match(f"{path}/")

    def expanded(self) -> Iterator[str]:
        """What it matches on disk, with each `**` taken for no folder at all."""
        pattern = self._pattern([step for step in self.steps if step != "**"])
        return islice(glob.iglob(pattern, flags=GLOB_FLAGS), MOST_FOLDERS)

    def _pattern(self, steps: list[str]) -> str:
        return os.path.join(glob.escape(self.folder), *steps)


def in_scope(place: Place, repositories: Sequence[str] | None) -> bool:
    """Subfolders and linked worktrees of a listed repository count; nested repositories and other clones do not."""
    if repositories is None:
        return True
    ours, top = _identity(place.cwd, place.root), place.root or place.cwd
    entries = [_entry(text, place.home) for text in repositories]
    if any(entry.matches(path) for entry in entries for path in (top, ours.removesuffix("/.git"))):
        return True
    listed = (
        os.path.realpath(path)
        for entry in entries
        for path in entry.expanded()
        if not entry.steps or within(path, top) or os.path.islink(path)
    )
    return any(os.path.isdir(path) and _identity(path, find_root(path)) == ours for path in listed)


def fault_of(text: str, home: str) -> str | None:
    """What is wrong with an entry that matches no repository, and how to mend it."""
    entry = _entry(text, home)
    folders = [os.path.realpath(path) for path in entry.expanded() if os.path.isdir(path)]
    # A home that is a repository, for dotfiles, is not what `~/code` means.
    if any((root := find_root(folder)) and (root != home or folder == home) for folder in folders):
        return None
    below = list(islice(_folders_below(entry.folder), MOST_FOLDERS))
    found = [folder for folder in below if os.path.exists(f"{folder}/.git")]
    if "**" in entry.steps and (len(below) == MOST_FOLDERS or any(map(entry.matches, found))):
        return None
    if held := [path for path in found if any(within(path, folder) for folder in folders)]:
        wildcard = "*" if all(os.path.dirname(path) in folders for path in held) else "**"
        return f'for those inside it, write "{text.rstrip("/")}/{wildcard}"'
    return None if any(map(_holds_files, folders)) else "correct it or remove it"


def lies_below(folder: str, text: str, home: str) -> bool:
    """Whether the folder is below the part of an entry that has no wildcard."""
    return within(folder, _entry(text, home).folder)


def _entry(text: str, home: str) -> _Entry:
    base, rest = (home, text[1:]) if text.startswith("~") else ("", text)
    steps = rest.split("/")
    wild = [] if os.path.isdir(base + rest) else [at for at, step in enumerate(steps) if re.search(r"[*?\[]", step)]
    first = min(wild, default=len(steps))
    return _Entry(os.path.realpath(base + "/".join(steps[:first]) + "/"), [step for step in steps[first:] if step])


def _identity(folder: str, root: str | None) -> str:
    """The common git directory. Outside git, the folder itself."""
    return os.path.realpath(git_dirs(root)[1]) if root else folder


def _folders_below(top: str) -> Iterator[str]:
    """The nearest first."""
    waiting = deque([top])
    while waiting:
        with suppress(OSError), os.scandir(waiting.popleft()) as entries:
            for entry in entries:
                if entry.name != ".git" and entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                    yield entry.path


def _holds_files(folder: str) -> bool:
    """Then it is a project that does without git."""
    with suppress(OSError), os.scandir(folder) as entries:
        return any(entry.is_file() and not entry.name.startswith(".") for entry in entries)
    return False
