"""A change as the lines that came and went, for a person or a model to read."""

import difflib
from collections.abc import Sequence

from foreman_daemon.core.changes import Change
from foreman_daemon.core.redaction import redact
from foreman_daemon.core.secret_files import WITHHELD, suggests_secrets
from foreman_daemon.core.stakes import Owner
from foreman_daemon.core.text import excerpt

MOST_LINES_MATCHED = 1500  # Matching lines takes quadratic time, so beyond this only lines that came or went are shown.
CONTEXT_LINES = 2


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
    """Not redacted."""
    title = f"{change.status}: {change.path}" + ("" if change.owner is Owner.SESSION else " (not by this agent)")
    if suggests_secrets(change.path):
        return f"{title} {WITHHELD}"
    if (change.before is None and change.status != "added") or (change.after is None and change.status != "deleted"):
        return f"{title} (binary or too large to show)"
    old, new = _lines(change.before or ""), _lines(change.after or "")
    start = max(0, _shared(old, new) - CONTEXT_LINES)
    old, new = old[start:], new[start:]
    end = max(0, _shared(old[::-1], new[::-1]) - CONTEXT_LINES)
    old, new = old[: len(old) - end], new[: len(new) - end]
    if max(len(old), len(new)) > MOST_LINES_MATCHED:
        return "\n".join([title, *_unmatched(old, new, "-"), *_unmatched(new, old, "+")])
    lines = list(difflib.unified_diff(old, new, n=CONTEXT_LINES, lineterm=""))[2:]
    return "\n".join([title, *("@@" if line.startswith("@@") else line for line in lines)])


def _lines(text: str) -> list[str]:
    """A private key is known by its first line, which a diff may leave out, so it goes before the diff is made."""
    return (redact(text) if "PRIVATE KEY" in text else text).splitlines()


def _unmatched(lines: Sequence[str], others: Sequence[str], sign: str) -> list[str]:
    known = set(others)
    return [sign + line for line in lines if line not in known]


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(old), len(new)))
