"""The standard streams, on which only our own styling may act."""

import io
import sys
from typing import TextIO

from foreman_daemon.core.controls import printable


class _Guarded(io.TextIOWrapper):
    def __init__(self, stream: TextIO) -> None:
        # Not every terminal takes every character.
        super().__init__(stream.buffer, stream.encoding, "replace", line_buffering=True, write_through=True)
        self.unguarded = stream

    def write(self, text: str) -> int:
        super().write(printable(text) if isinstance(text, str) else text)  # typer tries bytes, and expects a TypeError.
        return len(text)


def guard_streams() -> None:
    """From now on, whatever is printed is made printable."""
    for name in ("stdout", "stderr"):
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="replace")
            setattr(sys, name, _Guarded(stream))


def styled(stream: TextIO) -> TextIO:
    """The same stream, for text that was made printable and then given colours."""
    return stream.unguarded if isinstance(stream, _Guarded) else stream


def one_line(text: str) -> str:
    """Printable, with each run of white space as one space."""
    return " ".join(printable(text).split())
