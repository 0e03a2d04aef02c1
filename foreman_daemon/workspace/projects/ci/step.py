"""What the readers of CI files give."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.project_checks import PathFilter
from foreman_daemon.judge.readers.documents import LONGEST_YAML, read_yaml
from foreman_daemon.workspace.projects.tree import FileTree

MOST_TEXT = 4 * LONGEST_YAML  # In all files of one CI.
MOST_STEPS = 5000  # That are looked at in one workflow, over all of its matrices.
_STARTS_A_SERVICE = (
    r"(?s)\bdocker(?:[ -]compose\b.{0,200} up| run\b.{0,900} (?:-d|--detach))\b|\bsupabase start"
    r"|\b(?:systemctl start|service \S+ start|wait-on|pg_isready)\b"
    r"|\b(?:curl|wget|nc) [^\n]{0,200}(?:localhost|127\.0\.0\.1)"  # It waits for one.
)


@dataclass(frozen=True, slots=True)
class Step:
    lines: tuple[tuple[str, str], ...]  # Each line of its script, after its source, such as `ci.yml:14`.
    folder: str = "."
    variables: Mapping[str, str] = field(default_factory=dict)
    trigger: PathFilter = field(default_factory=PathFilter)
    template: str = ""  # Its script before the values of a matrix were put in.
    is_served: bool = False  # Its job has services or secrets, which tests would miss on a developer's machine.
    is_sure: bool = True  # Otherwise it waits for a word from another step, which only running that would tell.


class CiFiles:
    """The files of one CI."""

    def __init__(self, tree: FileTree) -> None:
        self.tree = tree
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
        self.tree.note(f"{path} was skipped: {cause}.")


def numbered(file: str, line: int, script: str) -> tuple[tuple[str, str], ...]:
    return tuple((f"{file}:{number}", text) for number, text in enumerate(script.split("\n"), line))


def starts_a_service(script: str) -> bool:
    return bool(re.search(_STARTS_A_SERVICE, script))


def is_other_system(labels: Iterable[str]) -> bool:
    """What runs on Linux is taken to run anywhere."""
    others = "windows" if sys.platform == "darwin" else "windows|macos|osx"
    return bool(re.search(others, " ".join(labels), re.I))


def path_filter(globs: Sequence[str], ignored: Sequence[str] = ()) -> PathFilter:
    """From the globs of a CI file, which start at the top, and may have `!` or a pair of braces."""
    unwanted = [*ignored, *(glob[1:] for glob in globs if glob[:1] == "!")]
    return PathFilter(tuple(_patterns(glob for glob in globs if glob[:1] != "!")), tuple(_patterns(unwanted)))


def _patterns(globs: Iterable[str]) -> Iterator[str]:
    for glob in globs:
        braces = re.fullmatch(r"([^{]*)\{([^{}]*)\}(.*)", glob)
        for each in [f"{braces[1]}{option}{braces[3]}" for option in braces[2].split(",")] if braces else [glob]:
            each = re.sub(r"\*\*(?=[^/])", "**/*", each.removeprefix("./"))
            yield each if "/" in each else f"/{each}"
