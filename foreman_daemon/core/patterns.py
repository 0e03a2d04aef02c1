"""Runs the regular expressions that users and agents write, within a limit of time."""

import math
import re
import time
from functools import lru_cache

import regex

from foreman_daemon.core.errors import Invalid

LONGEST_PATTERN = 20_000
MOST_REPEATS = 100_000


class UnusablePattern(Invalid):
    """It cannot be read, or took too long. That says nothing about whether it matches."""


class Matcher:
    """All of its searches together get `seconds`. Other threads run meanwhile."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds

    def search(self, pattern: str, text: str) -> bool:
        compiled, began = compile_pattern(pattern), time.monotonic()
        try:
            if self._left <= 0:
                raise TimeoutError
            return compiled.search(text, timeout=self._left, concurrent=True) is not None
        except (TimeoutError, MemoryError):
            raise UnusablePattern(f"the pattern `{pattern[:80]}` took too long") from None
        finally:
            self._left -= time.monotonic() - began


@lru_cache(maxsize=64)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    if len(pattern) > LONGEST_PATTERN or _copies(pattern) > MOST_REPEATS:
        raise UnusablePattern(f"the pattern `{pattern[:80]}` is too long, or repeats too often")
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise UnusablePattern(f"the pattern `{pattern[:80]}` cannot be read: {error}") from None


def _copies(pattern: str) -> int:
    """At most how many parts compiling makes. It writes out each `{n}`, and has no timeout."""
    counts = [(bool(group), int(least[:12])) for group, least in re.findall(r"(\)\s*)?\{\s*(\d+)", pattern)]
    repeats = math.prod(max(1, least) for grouped, least in counts if grouped)
    return repeats * (len(pattern) + sum(least for grouped, least in counts if not grouped))
