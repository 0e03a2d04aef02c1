"""Removes secrets from text. It runs several times an event, so a pattern is tried only if the text has its cue."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from pydantic import JsonValue

from foreman_daemon.core.known_secrets import SHORTEST, known_secrets
from foreman_daemon.core.redaction import assignments, shapes
from foreman_daemon.core.redaction.layers import layers
from foreman_daemon.core.redaction.patterns import MARK, Span, lowered, places

__all__ = ["MARK", "redact", "redact_json", "redact_lines", "redact_parts", "redact_words"]

MOST_PASSES = 4
LONGEST_REMEMBERED = 20_000
_ENDS_A_WORD = re.compile(r"""[\s|;&"']""")
_STEPS = (*shapes.STEPS, (assignments.CUES, assignments.find_assigned))


def redact(text: str) -> str:
    """The text with each secret replaced by `[redacted]`."""
    return _remembered(text, known_secrets()) if len(text) <= LONGEST_REMEMBERED else _redacted(text)


@lru_cache(maxsize=64)
def _remembered(text: str, secrets: tuple[str, ...]) -> str:
    """One command is asked about many times, at its call and at its result. The answer depends on `secrets`."""
    return _redacted(text)


def _redacted(text: str) -> str:
    for _ in range(MOST_PASSES):  # Taking one secret out can show the edge of the next.
        if not (spans := _spans(text)):
            break
        text = _replaced(text, spans, lambda _: MARK)
    return text


def redact_lines(text: str) -> list[str]:
    """One for each of the text's lines, so that some can be shown without the line that names their secret."""
    return _replaced(text, _spans(text), _line_by_line).split("\n")


def _line_by_line(secret: str) -> str:
    return "\n".join(line and MARK for line in secret.split("\n"))


def redact_parts(parts: Iterable[str], files: Iterable[str]) -> list[str]:
    """Quotations from the texts of these files, without the secrets that only the rest of a file gives away."""
    lines = {line.strip() for text in files for start, end in _spans(text) for line in text[start:end].split("\n")}
    secrets = [line for line in lines if len(line) >= SHORTEST and not line.isalpha()]  # A word may be a name too.
    return [_without(part, secrets) for part in parts]


def _without(part: str, secrets: Sequence[str]) -> str:
    if len(part) >= SHORTEST and any(part in secret for secret in secrets):
        return MARK
    return _replaced(part, _merged(span for secret in secrets for span in places(secret, part)), lambda _: MARK)


def _replaced(text: str, spans: Iterable[Span], mark: Callable[[str], str]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], mark(text[start:end])]
        done = end
    return "".join((*pieces, text[done:]))


def _spans(text: str) -> list[Span]:
    return _merged(layer.original(span) for layer in layers(text) for span in _secrets(layer.text))


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _secrets(text: str) -> Iterator[Span]:
    plain = lowered(text)
    for secret in known_secrets():
        yield from places(lowered(secret), plain)  # Some names are kept in lower case.
    yield from _found_by(_STEPS, text, plain)


def _found_by(steps: Iterable[shapes.Step], text: str, plain: str) -> Iterator[Span]:
    for cues, find in steps:
        for cue in cues:
            if cue in plain:
                yield from find(text)
                break


def redact_words(words: Iterable[str]) -> list[str]:
    """For an argument vector, where a flag and its secret are two words, and the program says what `-p` means."""
    words = list(words)
    line = " ".join(_ENDS_A_WORD.sub("_", word) for word in words)
    flagged = _found_by([shapes.SHORT_FLAGS], line, lowered(line))
    secrets = {line.count(" ", 0, start): start - line.rfind(" ", 0, start) - 1 for start, _ in flagged}
    redacted, last = [], ""
    for at, word in enumerate(words):
        follows_flag = last.startswith("--") and not word.startswith("-")
        if follows_flag and assignments.names_secret(last, word):
            redacted.append(MARK)
        else:
            redacted.append(redact(word[: secrets[at]]) + MARK if at in secrets else redact(word))
        last = word
    return redacted


def redact_json(value: JsonValue) -> JsonValue:
    """Every string in it is redacted, and one that its key names as a secret is replaced whole."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {
            redact(key): MARK if isinstance(item, str) and assignments.names_secret(key, item) else redact_json(item)
            for key, item in value.items()
        }
    if isinstance(value, list):
        words = [item for item in value if isinstance(item, str)]
        return [*redact_words(words)] if len(words) == len(value) else [redact_json(item) for item in value]
    return value
