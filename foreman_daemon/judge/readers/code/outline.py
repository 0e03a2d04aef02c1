"""Reads any file of settings by its layout: which sections, keys and elements hold each line."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from foreman_daemon.judge.readers.code.syntax import LONGEST_LINE

DEEPEST = 12


@dataclass(frozen=True, slots=True)
class OutlineEntry:
    number: int
    line: str  # With no indentation and no comment.
    under: tuple[str, ...]  # The lines that hold it, the outermost first.


def entries(lines: Sequence[str], wanted: Container[int]) -> Iterator[OutlineEntry]:
    """TOML, INI, YAML, JSON, XML, Makefiles and settings in code all nest by headings or by indentation."""
    held: list[tuple[int, str]] = []
    for number, whole in enumerate(lines, 1):
        line = whole.strip()[:LONGEST_LINE]
        if not line or line.startswith(("//", ";", "<!--", "#")):
            continue
        depth = len(whole) - len(whole.lstrip()) + line.startswith("- ")
        if whole.startswith("[") and re.match(r"\[+[^,]+\]\s*(?:#.*)?$", line):
            depth = -1
        while held and held[-1][0] >= depth:
            held.pop()
        if number in wanted:
            yield OutlineEntry(
                number, re.split(r"\s(?:#|//)\s", line)[0].rstrip(), tuple(text for _, text in held[-DEEPEST:])
            )
        if line.startswith("<artifactId>") and held:  # Maven names a plugin beside its settings, not above them.
            held[-1] = held[-1][0], held[-1][1] + line
        held.append((depth, line))
