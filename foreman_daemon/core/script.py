"""A shell command, as the simple commands that it would run."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Command:
    argv: tuple[str, ...]  # Unquoted, with known variables filled in and wrappers (sudo, env, timeout, uv run) removed.
    cwd: str | None  # None after a `cd` that we could not follow.
    assignments: Mapping[str, str] = field(default_factory=dict)
    stdin: str | None = None  # A here-document or here-string.
    writes: tuple[str, ...] = ()  # Absolute paths that it is seen to write: redirections, `tee`, `sed -i`, `cp`.
    piped: bool = False  # Its output goes into another command, which hides its status.
    background: bool = False

    @property
    def program(self) -> str:
        return self.argv[0].rpartition("/")[2] if self.argv else ""


@dataclass(frozen=True, slots=True)
class Script:
    commands: tuple[Command, ...] = ()  # In running order, including those inside `sh -c` and `$(...)`.
    read_only: bool = False  # Plainly changes nothing.
    problem: str = ""  # Why it could not be read whole.
