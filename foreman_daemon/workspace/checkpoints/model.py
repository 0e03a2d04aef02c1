"""What a checkpoint records.

A path is relative to the root, or absolute if it lies outside. The name of a folder ends in a slash.
"""

import json
import stat
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

EVERYWHERE = "./"


class CheckpointKind(StrEnum):
    PROMPT = "prompt"
    CALL = "call"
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

    @property
    def contents(self) -> set[str]:
        return {version.id for version in (*self.files.values(), *self.staged.values()) if version}

    def same_tree(self, other: "Checkpoint") -> bool:
        return self._tree() == other._tree()

    def _tree(self) -> object:
        files = {path: version and (version.id, version.mode) for path, version in self.files.items()}
        return self.bases, files, self.staged, self.left_out

    def misses(self, path: str) -> bool:
        """Whether a limit may have kept this path out."""
        return path not in self.files and among(path, self.left_out)

    def base_of(self, path: str) -> str | None:
        """The folder of the innermost repository around `path`."""
        if path.startswith("/"):
            return None
        return next((folder for folder in (*folders_of(path), "") if folder in self.bases), None)

    def to_json(self) -> bytes:
        return json.dumps({name: getattr(self, name) for name in self.__slots__}, separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, data: bytes) -> "Checkpoint":
        read = cls(**json.loads(data))
        read.kind = CheckpointKind(read.kind)
        read.bases = {folder: Base(*base) for folder, base in read.bases.items()}
        read.files = {path: version and Version(*version) for path, version in read.files.items()}
        read.staged = {path: Version(*version) for path, version in read.staged.items()}
        return read


def folders_of(path: str) -> Iterator[str]:
    """`a/b/` and `a/` for `a/b/c`."""
    end = len(path)
    while (end := path.rfind("/", 0, end)) > 0:
        yield path[: end + 1]


def among(path: str, names: Container[str]) -> bool:
    """Whether `names` has this path or a folder around it."""
    everywhere = EVERYWHERE in names and not path.startswith("/")
    return everywhere or path in names or any(folder in names for folder in folders_of(path))
