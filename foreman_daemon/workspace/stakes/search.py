"""Looks through folders and tries patterns, within one call's limits, and keeps note of what those cut off."""

import fnmatch
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from foreman_daemon.core.case import View
from foreman_daemon.core.paths import shown
from foreman_daemon.core.patterns import Matcher, UnusablePattern
from foreman_daemon.judge.guard.stakes.worth import is_worthless
from foreman_daemon.judge.readers.disposable import CACHES

PATIENCE_SECONDS, MATCHING_SECONDS = 8, 2
MOST_ENTRIES = 100_000


class Search:
    def __init__(self, view: View) -> None:
        self._view, self._deadline = view, time.monotonic() + PATIENCE_SECONDS
        self._matcher = Matcher(MATCHING_SECONDS)
        self.gap = self.doubt = ""  # As in a `EffectImpact`.

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise TimeoutError("finding out took too long")

    def miss(self, path: str, why: str) -> None:
        if not (self.gap or is_worthless(path, self._view)):
            self.gap = f"{shown(path, self._view.place)} {why}"

    def matches(self, pattern: str, text: str) -> bool | None:
        """None if that cannot be told."""
        try:
            return self._matcher.search(pattern, text)
        except UnusablePattern as error:
            self.doubt = self.doubt or str(error)
            return None

    def exists(self, path: str) -> bool:
        try:
            return bool(os.lstat(path))
        except PermissionError:
            self.miss(path, "cannot be read")
        except (OSError, ValueError):
            pass
        return False

    def walk(self, top: str, enters: Callable[[os.DirEntry[str]], bool]) -> Iterator[os.DirEntry[str]]:
        """Breadth first, so that the limit cuts off what is deepest. Links are not followed."""
        folders, left = deque([top]), MOST_ENTRIES // (10 if is_worthless(top, self._view) else 1)
        while folders:
            entries = self._entries(folders.popleft(), left + 1)
            for entry in entries:
                self.check_time()
                yield entry
                if entry.is_dir(follow_symlinks=False) and enters(entry):
                    folders.append(entry.path)
            if (left := left - len(entries)) < 0:
                self.miss(top, f"has more than {MOST_ENTRIES:,} entries")
                return

    def _entries(self, folder: str, most: int) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as listing:
                return sorted(islice(listing, most), key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            pass
        except OSError:
            self.miss(folder, "cannot be read")
        return []

    def glob(self, pattern: str) -> Iterator[str]:
        """The paths that an absolute pattern matches. As in zsh, `**/` stands for folders at any depth."""
        parts, slash = pattern.strip("/").split("/"), "/" * pattern.endswith("/")
        paths: Iterable[str] = ["/"]
        for index, part in enumerate(parts, 1):
            deep = part == "**" and (index < len(parts) or bool(slash))
            paths = list(dict.fromkeys(path for folder in paths for path in self._matching(folder, part, deep)))
        return (path + slash for path in paths if self.exists(path + slash))

    def _matching(self, folder: str, part: str, deep: bool) -> Iterator[str]:
        self.check_time()
        if deep:
            below = self.walk(folder, lambda entry: entry.name[0] != "." and entry.name not in CACHES)
            yield folder
            yield from (each.path for each in below if each.name[0] != "." and each.is_dir(follow_symlinks=False))
        elif not any(mark in part for mark in "*?["):
            yield os.path.join(folder, part)
        else:
            for entry in self.walk(folder, lambda _: False):
                if (entry.name[0] != "." or part[0] == ".") and fnmatch.fnmatchcase(
                    entry.name, part.replace("[^", "[!")
                ):
                    yield entry.path
