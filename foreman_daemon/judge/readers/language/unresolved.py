"""The `Unresolved: NAME` lines that a send-back offers. A message that holds one has disclosed that thing."""

import re
from collections.abc import Iterable

from foreman_daemon.core.text import excerpt, sendable

NAME_LIMIT = 160
MOST_LINES = 200
_LINE = r"(?im)(?<![^\W_])unresolved[*_]{0,3} ?[:：](.*)"


def offered_name(name: str) -> str:
    """On one line, and with nothing that Markdown or a quotation would cut it at."""
    return sendable(" ".join(re.sub(r"[`\"]", "'", excerpt(name, NAME_LIMIT)).split()))


def unresolved_lines(message: str) -> list[str]:
    return [_plain(line[:1000]) for line in re.findall(_LINE, message)[:MOST_LINES]]


def without_unresolved_lines(message: str) -> str:
    return re.sub(_LINE, "", message)


def is_among(name: str, lines: Iterable[str]) -> bool:
    """A line may go on to explain, and may give a test or a file by the last part of its name."""
    whole = _plain(offered_name(name))
    spellings = {whole, re.split(r"::|/| > ", whole)[-1] or whole}
    return any(re.search(rf"(?<![a-z0-9]){re.escape(each)}(?![a-z0-9/])", line) for each in spellings for line in lines)


def _plain(text: str) -> str:
    """An underscore becomes a letter, so that `test_add` is no part of `test_add_all`."""
    return (
        " ".join(re.sub(r"[*`'\"\\]", "", sendable(" ".join(text.split()))).lower().split())
        .strip("_")
        .replace("_", "x")
    )
