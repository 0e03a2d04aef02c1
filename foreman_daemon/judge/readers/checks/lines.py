"""Prepares a command's output for patterns that are matched from the start of a line.

Lines are short by then, and no pattern repeats over lines without a bound, so reading is linear.
"""

import re
from functools import cache
from itertools import islice

LINE_LIMIT = 400
EDGE_LINES = 1500
MOST_MATCHES = 500

_COLOUR = r"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)"
# What turbo, pnpm, docker compose, act and `grep -n` put before each line.
_PREFIX = (
    r"\n(?:[\w@/.-]{1,60}+(?:[: ](?:test|lint|build|type-?check)(?::\w{1,20})?: |(?<=-\d) {1,20}\| )"
    r"|\d{1,7}:(?=\D)|\[[^\]\n]{1,80}\] {1,9}\| ?)"
)


def plain(output: str, whole: bool = False) -> str:
    """Without colours and prefixes, and with a newline before and after every line."""
    lines = (re.sub(_COLOUR, "", output) if "\x1b" in output else output).splitlines()
    # Summaries are at the end, so of the middle of a very long output only the plain signs of failure are read.
    middle = slice(0, 0) if whole else slice(EDGE_LINES, -EDGE_LINES)
    lines[middle] = [line for line in lines[middle] if "FAIL" in line or "not ok" in line or '"fail"' in line][
        :MOST_MATCHES
    ]
    return re.sub(_PREFIX, "\n", "\n".join(["", *[line[:LINE_LIMIT].rstrip() for line in lines], ""]))


def matches(pattern: str, text: str) -> list[re.Match[str]]:
    return list(islice(_compiled(pattern).finditer(text), MOST_MATCHES)) if pattern else []


def without(pattern: str, text: str) -> tuple[str, int]:
    """The text less the lines that match, and how many matches there were."""
    return _compiled(pattern).subn("", text) if pattern else (text, 0)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    # A leading newline lets the engine skip from line to line, which `^` does not.
    return re.compile(f"\n(?:{pattern})", re.M)


def first_that_match(patterns: tuple[str, ...], text: str) -> list[re.Match[str]]:
    return next(filter(None, (matches(pattern, text) for pattern in patterns)), [])
