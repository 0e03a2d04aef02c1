"""A project's files. Each that is looked at is stamped, so that what was found can be kept until one changes."""

import contextlib
import fnmatch
import os
import posixpath
import re
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from foreman_daemon.core.case import Place
from foreman_daemon.core.ownership import Stamp
from foreman_daemon.core.script import within
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers.disposable import is_cache
from foreman_daemon.workspace.checkpoints.walking import walk
from foreman_daemon.workspace.checkpoints.worth import is_too_wide
from foreman_daemon.workspace.git import Git, GitError, git_dirs
from foreman_daemon.workspace.stamps import file_clock, read_start, stamp_of

LONGEST_FILE = 2**20
MOST_WALKED = 30_000  # In a folder with no git.
WALK_SECONDS = 2

T = TypeVar("T")


class FileTree:
    """Paths are from the top, which is the place's working directory."""

    def __init__(self, place: Place) -> None:
        self.place, self.root = place, place.cwd
        self._began, self._stamps, self._kept = file_clock(), dict[str, Stamp | None](), dict[Hashable, Any]()
        self.problems: list[str] = []  # A sentence for each file that was skipped.
        self._index = f"{git_dirs(self.root)[0]}/index" if place.root == self.root else ""
        self._listed_at = stamp_of(self._index)
        self.watch("")
        self.files = [] if is_too_wide(self.root, place) else self._list()
        self._by_ending: dict[str, list[str]] = {}
        for path in self.files:
            self._by_ending.setdefault(_ending(path), []).append(path)

    def _list(self) -> list[str]:
        if self._index:
            with contextlib.suppress(GitError):
                skips = ("--exclude-standard", "--exclude=node_modules", "--exclude=.venv")
                return sorted(Git(self.root).names("ls-files", "--cached", "--others", *skips))
        return walk(self.root, "", is_cache, MOST_WALKED, time.monotonic() + WALK_SECONDS, nested=False).files

    def watch(self, path: str) -> None:
        """Call it before the file or folder is read."""
        if (full := os.path.join(self.root, path).rstrip("/")) not in self._stamps:
            self._stamps[full] = stamp_of(full)
            if os.path.islink(full):
                self.watch(os.path.realpath(full))

    def is_unchanged(self) -> bool:
        """A file that was written in the tick in which it was read could change again, and keep its stamp."""
        stamps = self._stamps.copy().items()
        if any(stamp_of(path) != stamp or (stamp and stamp[1] >= self._began) for path, stamp in stamps):
            return False
        index = stamp_of(self._index)
        if index != self._listed_at and self._list() == self.files:  # Most commits add no file.
            self._listed_at = index
        return index == self._listed_at

    def note(self, problem: str) -> None:
        self.problems.append(excerpt(problem, 400))

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = make()
        found: T = self._kept[key]
        return found

    def names_in(self, folder: str) -> frozenset[str]:
        """Ignored files too."""

        def read() -> frozenset[str]:
            self.watch(folder)
            try:
                return frozenset(os.listdir(os.path.join(self.root, folder)))
            except (OSError, ValueError):
                return frozenset()

        return self.kept(("names", folder), read)

    def has(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return not path or (self.has(folder) and name in self.names_in(folder))

    def text(self, path: str) -> str:
        def read() -> str:
            self.watch(path)
            return (read_start(os.path.join(self.root, path), LONGEST_FILE) or "").removeprefix("\ufeff")

        return self.kept(("text", path), read) if self.has(path) else ""

    def named(self, pattern: str) -> list[str]:
        """The files of that name, at any depth. Its ending has no wildcard."""

        def find() -> list[str]:
            tail, fits = pattern.rpartition("*")[2], re.compile(fnmatch.translate(pattern)).match
            likely = self._by_ending.get(_ending(pattern), ())
            return [path for path in likely if path.endswith(tail) and fits(path.rpartition("/")[2])]

        return self.kept(("named", pattern), find)

    def relative(self, absolute: str | None) -> str | None:
        """None outside the tree."""
        return absolute[len(self.root) + 1 :] if absolute and within(absolute, self.root) else None


def _ending(path: str) -> str:
    return path[max(path.rfind("."), path.rfind("/")) + 1 :]


@dataclass(frozen=True, slots=True)
class Folder:
    tree: FileTree
    path: str = ""

    @property
    def absolute(self) -> str:
        return posixpath.join(self.tree.root, self.path).rstrip("/")

    def to(self, name: str) -> str:
        """From the top. The tree has no path that leads out of it."""
        path = self.tree.relative(posixpath.normpath(posixpath.join(self.absolute, name)))
        return ".." if path is None else path

    def into(self, name: str) -> "Folder":
        return Folder(self.tree, self.to(name))

    def first(self, names: str) -> str:
        """The first that is here, or empty. Names are separated by spaces, here and below."""
        here = self.tree.names_in(self.path) if self.tree.has(self.path) else frozenset()
        return next((name for name in names.split() if name in here or ("/" in name and self._has(name))), "")

    def _has(self, name: str) -> bool:
        return self.tree.has(self.to(name))

    def read(self, name: str) -> str:
        return self.tree.text(self.to(name)) if name else ""

    def text(self, names: str) -> str:
        return "\n".join(map(self.read, names.split()))

    def files_in(self, name: str) -> list[str]:
        """At any depth, by their paths from here."""
        start = f"{self.to(name)}/"
        files = self.tree.files if self.first(name) else ()
        return [f"{name}/{path[len(start) :]}" for path in files if path.startswith(start)]

    def upwards(self) -> list["Folder"]:
        """This folder, then each above it."""
        return [self, *(Folder(self.tree, posixpath.dirname(self.path)).upwards() if self.path else ())]

    def nearest(self, names: str) -> "Folder | None":
        return next((each for each in self.upwards() if each.first(names)), None)

    def way_to(self, other: "Folder", name: str) -> str:
        """As a program is named: with a slash."""
        way = posixpath.relpath(posixpath.join(other.absolute, name), self.absolute)
        return way if "/" in way else f"./{way}"
