"""One folder that may hold a project, and the shape of a check that is found there."""

import json
import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from foreman_daemon.workspace.stamps import read_start

LONGEST_MANIFEST = 2**20

Purpose = Literal["tests", "lint", "types"]


class Way(NamedTuple):
    """One way to run a check. Of several with one purpose in one project, the first that can run is kept."""

    purpose: Purpose
    argv: tuple[str, ...]
    unfit: str = ""  # Why it is not even tried.


@dataclass(frozen=True, slots=True)
class ProjectFolder:
    root: str
    path: str  # From the root. Empty for the root itself.
    files: Sequence[str] = ()  # Those below it that are in no other project of its language, from the folder.

    def has(self, *names: str) -> bool:
        return any(os.path.exists(os.path.join(self.root, self.path, name)) for name in names)

    def text(self, *names: str) -> str:
        texts = (read_start(os.path.join(self.root, self.path, name), LONGEST_MANIFEST) for name in names)
        return "\n".join(text.removeprefix("\ufeff") for text in texts if text)

    def value(self, name: str, *keys: str) -> Any:
        """From a TOML or JSON file. None if that is not there or cannot be read: its own tool will say why."""
        try:
            found = (json if name.endswith(".json") else tomllib).loads(self.text(name))
        except (ValueError, RecursionError):
            return None
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def upwards(self) -> list["ProjectFolder"]:
        """This folder, then each above it in the repository."""
        return [self, *(ProjectFolder(self.root, os.path.dirname(self.path)).upwards() if self.path else ())]

    def way_to(self, other: "ProjectFolder", name: str) -> str:
        return os.path.relpath(os.path.join(self.root, other.path, name), os.path.join(self.root, self.path))
