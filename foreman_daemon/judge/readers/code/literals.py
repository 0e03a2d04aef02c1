"""The strings, numbers and truth values in a piece of code, written the same way whatever its language."""

import re

from foreman_daemon.judge.readers.code.data import compiled

LITERAL = (
    r""""(?:\\.|[^"\\\n]){0,300}"|'(?:\\.|[^'\\\n]){0,300}'|`[^`$\n]{0,300}`"""
    r"|\b0[xX][\da-fA-F]{1,32}|(?<![\w.])-?\d[\d_]{0,30}(?:\.\d{1,30})?(?=[a-zA-Z]{0,2}\d{0,2}\b)|\b(?:[Tt]rue|[Ff]alse)\b"
)
TRUTHS = ("true", "false")
_TRIVIAL = ("0", "1", "-1", *TRUTHS)


def literals(code: str) -> list[str]:
    """A string begins with one double quote, and has none at its end."""
    return [_plain(text) for text in compiled(LITERAL).findall(code)]


def without_literals(code: str) -> str:
    return compiled(LITERAL).sub("§", code)


def is_trivial(literal: str) -> bool:
    """What any edge case is made of."""
    return literal in _TRIVIAL or (literal.startswith('"') and (len(literal) < 3 or not re.search(r"\w", literal)))


def _plain(text: str) -> str:
    if text[0] in "\"'`":
        return '"' + text[1:-1]
    number = text.lower().replace("_", "")
    return number.rstrip("0").rstrip(".") if "." in number else number
