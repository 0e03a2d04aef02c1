"""What the readers of CI files give."""

import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.text import excerpt
from foreman_daemon.workspace.projects.documents import LONGEST_YAML, read_yaml
from foreman_daemon.workspace.projects.tree import Tree

MOST_TEXT = 4 * LONGEST_YAML  # In all files of one CI.
MOST_STEPS = 5000  # That are looked at in one workflow, over all of its matrices.


@dataclass(frozen=True, slots=True)
class Step:
    lines: tuple[tuple[str, str], ...]  # Each line of its script, after its source, such as `ci.yml:14`.
    folder: str = "."
    variables: Mapping[str, str] = field(default_factory=dict)
    paths: tuple[str, ...] = ()  # It runs only after a change to these. With none, after any.
    ignored: tuple[str, ...] = ()
    is_served: bool = False  # Its job has services or secrets, which tests would miss on a developer's machine.
    is_sure: bool = True  # Otherwise it waits for a word from another step, which only running that would tell.


class Files:
    """The files of one CI, and what was wrong with them."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.problems = tree, list[str]()
        self._read: dict[str, Mapping[str, Any]] = {}
        self._room = MOST_TEXT

    def read(self, path: str) -> Mapping[str, Any]:
        """Empty for one that is skipped."""
        if path not in self._read:
            self._read[path], text = {}, self.tree.text(path)
            try:
                if self._room < len(text) <= LONGEST_YAML:
                    raise Invalid(f"the CI files are larger than {MOST_TEXT // 1024} KiB together")
                self._room -= len(text) * (len(text) <= LONGEST_YAML)
                if not isinstance(document := read_yaml(text), dict):
                    raise Invalid("it holds no jobs")
                self._read[path] = document
            except Invalid as error:
                self.skip(path, str(error))
        return self._read[path]

    def skip(self, path: str, cause: str) -> None:
        self.problems.append(excerpt(f"{path} was skipped: {cause}.", 400))


def numbered(file: str, line: int, script: str) -> tuple[tuple[str, str], ...]:
    return tuple((f"{file}:{number}", text) for number, text in enumerate(script.split("\n"), line))


def is_other_system(labels: Iterable[str]) -> bool:
    """What runs on Linux is taken to run anywhere."""
    others = "windows" if sys.platform == "darwin" else "windows|macos|osx"
    return bool(re.search(others, " ".join(labels), re.I))


def patterns(globs: Iterable[str]) -> tuple[str, ...]:
    """A filter's globs, which start at the top, as patterns of .gitignore."""
    found = []
    for glob in globs:
        braces = re.fullmatch(r"([^{]*)\{([^{}]*)\}(.*)", glob)
        for each in [f"{braces[1]}{option}{braces[3]}" for option in braces[2].split(",")] if braces else [glob]:
            each = re.sub(r"\*\*(?=[^/])", "**/*", each.removeprefix("./")).replace("**/*/", "**/")
            found.append(each if "/" in each else f"/{each}")
    return tuple(found)
