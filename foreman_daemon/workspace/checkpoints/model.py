"""What a checkpoint records.

A path is relative to the root, or absolute if it lies outside. The name of a folder ends in a slash.
"""

import contextlib
import json
import os
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from pydantic import TypeAdapter

from foreman_daemon.judge.readers.disposable import is_cache, is_output
from foreman_daemon.workspace.checkpoints.names import EVERYTHING, among, folders_of


class CheckpointKind(StrEnum):
    PROMPT = "prompt"
    CALL = "call"
    CHECK = "check"  # Before a check of our own. It is kept only if the check did harm, or was cut off.
    UNDO = "undo"


class Version(NamedTuple):
    """One state of a file or a symbolic link."""

    id: str  # git's name for the content. Empty if it could not be read.
    mode: int
    size: int
    stamp: str = ""  # While the file has this stamp, it need not be read again.
    aside: bool = False  # Ignored by git or outside the tree: worth keeping, but no part of the work.

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)


class Base(NamedTuple):
    """The commit that a repository's other files come from."""

    git_dir: str
    commit: str  # Empty before the first commit.


class UndoAttempt(NamedTuple):
    """The undo that a checkpoint was taken for."""

    target: str  # The id of the checkpoint that it went to.
    paths: Sequence[str] = EVERYTHING  # The files and folders that it was limited to.
    exact: bool = False
    finished: bool = True  # Not until the last file is in place.
    first: str = ""  # If it went on with an unfinished undo: the checkpoint from before that one.


@dataclass(slots=True)
class Checkpoint:
    id: str
    root: str
    taken_at: float
    kind: CheckpointKind
    reason: str
    bases: dict[str, Base] = field(default_factory=dict)  # By folder. The root's is under "".
    files: dict[str, Version | None] = field(default_factory=dict)  # None for one that was not there.
    staged: dict[str, Version] = field(default_factory=dict)  # Where the index had a third version.
    left_out: dict[str, str] = field(default_factory=dict)  # Files and folders, each with the reason.
    ignored: list[str] | None = None  # What git ignored, or was not looked into. 1.0.0 kept no record of it.
    apart: list[str] = field(default_factory=list)  # The ignored ones among `bases`.
    attempt: UndoAttempt | None = None
    submodules: dict[str, str] | None = None  # The commit that the index named for each. 1.1.0 kept no record of it.

    @property
    def contents(self) -> set[str]:
        return {version.id for version in (*self.files.values(), *self.staged.values()) if version}

    def same_tree(self, other: "Checkpoint") -> bool:
        return self._tree() == other._tree()

    def _tree(self) -> object:
        files = {path: version and (version.id, version.mode) for path, version in self.files.items()}
        return self.bases, files, self.staged, self.left_out, self.submodules or {}

    def misses(self, path: str) -> bool:
        """Whether a limit may have kept this path out."""
        return path not in self.files and among(path, self.left_out)

    def may_have_had(self, paths: Sequence[str]) -> set[str]:
        """Of files that it has no version of, those that need not be newer than it."""
        if self.ignored is None:
            return {path for path in paths if any(map(is_output, path.split("/"))) or self._is_older(path)}
        ignored = set(self.ignored)
        return {path for path in paths if is_cache(path) or among(path, ignored)}

    def _is_older(self, path: str) -> bool:
        with contextlib.suppress(OSError):
            return os.lstat(os.path.join(self.root, path)).st_mtime < self.taken_at
        return False

    def base_of(self, path: str) -> str | None:
        """The folder of the innermost repository around `path`."""
        if path.startswith("/"):
            return None
        return next((folder for folder in (*folders_of(path), "") if folder in self.bases), None)

    def to_json(self) -> bytes:
        """pydantic's own JSON cannot hold a name that is not UTF-8, so `json` makes and parses the text."""
        return json.dumps({name: getattr(self, name) for name in self.__slots__}, separators=(",", ":")).encode()

    @staticmethod
    def from_json(data: bytes) -> "Checkpoint":
        read = _MANIFEST.validate_python(json.loads(data))
        if read.kind is CheckpointKind.UNDO and not read.attempt:  # 1.0.0 named the target only in the reason.
            read.attempt = UndoAttempt(read.reason.rpartition(" ")[2])
        return read


_MANIFEST = TypeAdapter(Checkpoint)
