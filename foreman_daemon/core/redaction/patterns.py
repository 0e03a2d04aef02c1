"""What the steps of redaction share."""

import re
from collections.abc import Iterator
from functools import cache

MARK = "[redacted]"
Span = tuple[int, int]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use: compiling them all would slow the daemon's start."""
    return re.compile(pattern, re.ASCII)


def lowered(text: str) -> str:
    """Of the same length."""
    return text.replace("\u0130", "i").lower()


def places(word: str, text: str) -> Iterator[Span]:
    end = 0
    while (start := text.find(word, end)) >= 0:
        yield start, (end := start + len(word))
