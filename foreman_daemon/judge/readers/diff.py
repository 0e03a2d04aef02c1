"""A change as the lines that came and went, for a person or a model to read."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence

from foreman_daemon.core.changes import Change
from foreman_daemon.core.redaction import MARK, redact_lines
from foreman_daemon.core.secret_files import WITHHELD, suggests_secrets
from foreman_daemon.core.stakes import Owner
from foreman_daemon.core.text import excerpt

MOST_LINES_MATCHED = 1500  # Matching lines takes quadratic time, so beyond this only lines that came or went are shown.
CONTEXT_LINES = 2
LINES_AROUND = 300  # More than a private key has.


def shown_diff(changes: Sequence[Change], limit: int) -> str:
    """Redacted, and of about `limit` characters at most. No file takes more than a quarter of them."""
    texts: list[str] = []
    room = limit
    for change in changes:
        if room <= 0:
            return "\n\n".join([*texts, f"[... {len(changes) - len(texts)} more files ...]"])
        texts.append(excerpt(file_diff(change), limit // 4))
        room -= len(texts[-1])
    return "\n\n".join(texts)


def file_diff(change: Change) -> str:
    """Its lines are redacted, and its title is not."""
    title = f"{change.status}: {change.path}" + ("" if change.owner is Owner.SESSION else " (not by this agent)")
    if suggests_secrets(change.path):
        return f"{title} {WITHHELD}"
    if (change.before is None and change.status != "added") or (change.after is None and change.status != "deleted"):
        return f"{title} (binary or too large to show)"
    old, new = _lines(change.before or ""), _lines(change.after or "")
    start = max(0, _shared(old, new) - CONTEXT_LINES)
    end = max(0, _shared(old[start:][::-1], new[start:][::-1]) - CONTEXT_LINES)
    old_shown, new_shown = (_redacted(lines, start, len(lines) - end) for lines in (old, new))
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > MOST_LINES_MATCHED:
        return "\n".join([title, *_unmatched(old, old_shown, new, "-"), *_unmatched(new, new_shown, old, "+")])
    hunks = list(difflib.unified_diff(old, new, n=CONTEXT_LINES, lineterm=""))[2:]
    lines = hunks_from(hunks, old_shown, new_shown)
    return "\n".join([title, *("@@" if line.startswith("@@") else line for line in lines)])


def hunks_from(hunks: Iterable[str], old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """The lines of a unified diff, with their text taken from these redacted lines of its two sides."""
    at_old = at_new = 0
    for line in hunks:
        sign = line[:1] or " "
        if header := re.match(r"@@ -(\d+)\S* \+(\d+)\S* @@", line):
            at_old, at_new = int(header[1]) - 1, int(header[2]) - 1
            yield header[0]  # After it, git quotes an earlier line.
        elif sign == "-":
            yield sign + old[at_old]
        elif sign == "+":
            yield sign + new[at_new]
        elif sign == " ":  # The name above it may have changed.
            yield sign + (old[at_old] if MARK in old[at_old] else new[at_new])
        else:
            yield line
        at_old, at_new = at_old + (sign in " -"), at_new + (sign in " +")


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _redacted(lines: Sequence[str], start: int, end: int) -> list[str]:
    """Those from `start` to `end`. What gives a secret away may be in the lines around them."""
    first = max(0, start - LINES_AROUND)
    return redact_lines("\n".join(lines[first : end + LINES_AROUND]))[start - first : end - first]


def _unmatched(lines: Sequence[str], shown: Sequence[str], others: Sequence[str], sign: str) -> list[str]:
    known = set(others)
    return [sign + text for line, text in zip(lines, shown, strict=True) if line not in known]


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(old), len(new)))
