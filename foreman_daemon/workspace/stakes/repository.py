"""What one repository holds that its commits do not."""

import fnmatch
import os
import re
from collections.abc import Iterable, Sequence
from functools import cache

from foreman_daemon.core.ownership import EarlierVersion
from foreman_daemon.core.script import absolute, within
from foreman_daemon.workspace.git import Git, GitStatus, find_root

MOST_PATHSPECS = 50
LARGEST_HASHED = 2**20


class Repository:
    """For one call: answers are kept."""

    def __init__(self, root: str) -> None:
        self.root, self.git = root, Git(root)
        self._statuses: dict[tuple[tuple[str, ...], bool], GitStatus] = {}
        # Not `cached_property`: on Python 3.11 its one lock would make every session wait for the slowest git.
        self.submodules, self.branch = cache(self._submodules), cache(self._branch)

    def relative(self, path: str) -> str:
        return path[len(self.root) :].lstrip("/")

    def absolute(self, relative: str) -> str:
        return absolute(self.root, relative)

    def status(self, near: Sequence[str] = (), ignored: bool = False) -> GitStatus:
        """It covers at least the absolute paths in `near`, or without them everything."""
        narrow = len(near) <= MOST_PATHSPECS and self.root not in near and len(self._statuses) < 3
        key = tuple(map(self.relative, near)) if narrow else (), ignored
        if key not in self._statuses:
            self._statuses[key] = self.git.status(key[0], ignored=ignored)
        return self._statuses[key]

    def _submodules(self) -> list[str]:
        """Those that are checked out."""
        if not os.path.isfile(listing := self.absolute(".gitmodules")):
            return []
        entries = self.git.text("config", "-z", "--file", listing, "--get-regexp", r"\.path$", ok=(0, 1)).split("\0")
        paths = (self.absolute(entry.partition("\n")[2]) for entry in entries if entry)
        return [path for path in paths if path != self.root and within(path, self.root) and find_root(path) == path]

    def _branch(self) -> str:
        return self.git.text("symbolic-ref", "-q", "--short", "HEAD", ok=(0, 1))

    def setting(self, key: str) -> str:
        return self.git.text("config", "--get", key, ok=(0, 1))

    def commit(self, revision: str) -> str:
        return self.git.commit(revision)

    def copies_of_committed(self, paths: Sequence[str]) -> set[str]:
        """The files whose very content git has already, as after a `mv` or `cp` of a tracked file."""
        small = [path for path in paths if os.path.getsize(path) <= LARGEST_HASHED]
        if not small:
            return set()
        ids = self.git.run("hash-object", "--no-filters", "--", *small)
        committed = set(self.git.text("ls-tree", "-r", "HEAD", ok=(0, 128)).split()) if self._has_any(ids) else set()
        return {path for path, blob in zip(small, ids.decode().split(), strict=True) if blob in committed}

    def _has_any(self, ids: bytes) -> bool:
        return b" blob " in self.git.run("cat-file", "--batch-check", stdin=ids)


class Pathspecs:
    """Git's pathspecs, as given in `cwd`."""

    def __init__(self, root: str, cwd: str, words: Iterable[str]) -> None:
        self._included: list[str] = []
        self._excluded: list[str] = []
        for word in words:
            magic = re.match(r":\([^)]*\)|:[/!^]*:?|", word)
            prefix = magic[0] if magic else ""
            path = absolute(root if "/" in prefix or "top" in prefix else cwd, word[len(prefix) :] or ".")
            (self._excluded if re.search(r"[!^]|exclude", prefix) else self._included).append(path)
        self._included = self._included or [root]

    def match(self, path: str) -> bool:
        def among(specs: list[str]) -> bool:
            return any(within(path, spec) or fnmatch.fnmatchcase(path, spec) for spec in specs)

        return among(self._included) and not among(self._excluded)


def committed_since(versions: Sequence[EarlierVersion]) -> set[EarlierVersion]:
    """The versions of files that a commit has changed since, which took that work with it."""
    committed: set[EarlierVersion] = set()
    for root, head in {(find_root(os.path.dirname(version.path)), version.head) for version in versions}:
        if root:
            listed = Git(root).text("diff-tree", "-r", "-z", "--name-only", head, "HEAD", ok=(0, 128))
            paths = {absolute(root, name) for name in listed.split("\0")}
            committed.update(version for version in versions if version.head == head and version.path in paths)
    return committed
