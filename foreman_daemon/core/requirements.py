"""The checks that the user requires, in a prompt or in a file of instructions."""

from dataclasses import dataclass
from enum import StrEnum


class When(StrEnum):
    """What the check must come before."""

    FINISH = "finish"
    COMMIT = "commit"
    PUSH = "push"  # Also "before you open a pull request".


@dataclass(frozen=True, slots=True)
class Requirement:
    command: str  # One simple command as written, with secrets redacted: `a && b` is two requirements.
    when: When
    source: str  # `PROMPT_SOURCE`, or the file.
    line: int  # From 1.
    quote: str  # The sentence, with secrets redacted.
    folder: str = ""  # From the top: that of a subfolder's file, or of a `cd` before the command.
    paths: tuple[str, ...] = ()  # Patterns from the top, as in .gitignore. With any, it is only about those files.
    alternatives: tuple[str, ...] = ()  # Any of these will do in place of `command`.
    is_pasted: bool = False  # The prompt shows it failing, and `quote` is the line that names it.

    @property
    def commands(self) -> tuple[str, ...]:
        return (self.command, *self.alternatives)
