"""The commands by which a project checks itself."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.paths import matches_pattern

Origin = Literal["ci", "instructions", "task", "default"]


class Part(NamedTuple):
    """A command that is no task, as far as the project's files tell."""

    argv: tuple[str, ...]  # Without wrappers such as `uv run`.
    folder: str  # From the top.


@dataclass(frozen=True, slots=True)
class ProjectCheck:
    kinds: tuple[CheckKind, ...]  # What it is known to check, with tasks resolved through their scripts.
    argv: tuple[str, ...]
    folder: str  # From the top. Empty for the top itself.
    paths: tuple[str, ...]  # The files that it applies to, as in .gitignore but without `!`. With none, any.
    origin: Origin
    source: str  # Such as `ci.yml:14`, `AGENTS.md:3` or `web/package.json`.
    parts: tuple[Part, ...]  # All that it runs, checks or not, less what only prints or reads.
    ignored: tuple[str, ...] = ()  # Files for which CI does not run it, though `paths` may cover them.

    def applies_to(self, path: str) -> bool:
        """`path` is from the top."""
        is_covered = not self.paths or any(matches_pattern(path, pattern) for pattern in self.paths)
        return is_covered and not any(matches_pattern(path, pattern) for pattern in self.ignored)
