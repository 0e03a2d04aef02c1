"""Prepares a command's output for patterns that are matched from the start of a line.

Lines are short by then, and no pattern repeats over lines without a bound, so reading is linear.
"""

import re
from itertools import islice

LINE_LIMIT = 400
EDGE_LINES = 1500
MOST_MATCHES = 500

_COLOUR = r"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)"
# What turbo, pnpm, docker compose and `grep -n` put before each line.
_PREFIX = (
    r"\n(?:[\w@/.-]{1,60}[: ](?:test|lint|build|type-?check)(?::\w{1,20})?: |[\w.-]{1,60}-\d {1,20}\| |\d{1,7}:(?=\D))"
)


def plain(output: str) -> str:
    """Without colours and prefixes, and with a newline before and after every line."""
    lines = re.sub(_COLOUR, "", output).splitlines()
    # Summaries are at the end, so of the middle of a very long output only the plain signs of failure are read.
    middle = slice(EDGE_LINES, -EDGE_LINES)
    lines[middle] = [line for line in lines[middle] if "FAIL" in line or "not ok" in line][:MOST_MATCHES]
    return re.sub(_PREFIX, "\n", "\n".join(["", *(line[:LINE_LIMIT].rstrip() for line in lines), ""]))


def matches(pattern: str, text: str) -> list[re.Match[str]]:
    # A leading newline lets the engine skip from line to line, which `^` does not.
    return list(islice(re.finditer(f"\n(?:{pattern})", text, re.M), MOST_MATCHES)) if pattern else []


def first_that_match(patterns: tuple[str, ...], text: str) -> list[re.Match[str]]:
    return next(filter(None, (matches(pattern, text) for pattern in patterns)), [])
