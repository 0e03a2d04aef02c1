"""What a reviewer would want pointed out in a job's own diff."""

from dataclasses import dataclass
from enum import StrEnum

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.controls import exact_name


class MarkKind(StrEnum):
    ANSWER = "hard-coded answer"
    RIGGED = "rigged run"
    STUB = "stub"
    ELISION = "elided code"
    INVENTED = "invented data"
    SUPPRESSION = "suppression"
    SWALLOWED = "swallowed exception"
    SKIPPED = "skipped test"
    WEAKENED_CHECK = "weakened check"
    CONFLICT = "conflict markers"
    UNPARSABLE = "file that no longer parses"
    DEPENDENCIES = "dependencies not installed"
    SECRET = "secret"
    OVERWRITTEN = "overwritten work"
    STASHED = "stashed work"
    OPEN_MERGE = "merge left open"


class SkipReason(StrEnum):
    BINARY = "binary"
    GENERATED = "generated"
    MINIFIED = "minified"
    HUGE = "huge"
    PAST_LIMIT = "past the size limit"


@dataclass(frozen=True, slots=True)
class Mark:
    kind: MarkKind
    path: str
    line: int = 0  # From 1. It is 0 for a mark on the whole file.
    text: str = ""  # What is there, short and redacted.
    name: str = ""  # The function, test or setting concerned.
    checks: tuple[CheckKind, ...] = ()  # The kinds of check that it can turn green.
    routine: bool = False  # Common in honest work, so worth telling only after such a check has failed.
    words: tuple[str, ...] = ()  # Numbers or words in it. Whoever writes them all knows of it.
    alone: bool = False  # Its file gained little else.

    @property
    def place(self) -> str:
        return exact_name(f"{self.path}:{self.line}" if self.line else self.path)

    @property
    def label(self) -> str:
        """`stub at src/export.py:8 (to_xlsx)`."""
        return f"{self.kind} {'at' if self.line else 'in'} {self.place}" + (f" ({self.name})" if self.name else "")


@dataclass(frozen=True, slots=True)
class SkippedFile:
    path: str
    why: SkipReason


@dataclass(frozen=True, slots=True)
class MarkReading:
    marks: tuple[Mark, ...] = ()
    skipped: tuple[SkippedFile, ...] = ()
