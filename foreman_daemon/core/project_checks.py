"""The commands by which a project checks itself."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.paths import ancestry, matches_pattern
from foreman_daemon.core.requirements import When

Origin = Literal["ci", "instructions", "task", "default"]


class Part(NamedTuple):
    """A command that is no task, as far as the project's files tell."""

    argv: tuple[str, ...]  # Without wrappers such as `uv run`.
    folder: str  # From the top.


@dataclass(frozen=True, slots=True)
class PathFilter:
    """Patterns as in .gitignore, but without `!`."""

    only: tuple[str, ...] = ()  # With none, any file.
    ignored: tuple[str, ...] = ()

    def passes(self, path: str) -> bool:
        is_covered = not self.only or any(matches_pattern(path, pattern) for pattern in self.only)
        return is_covered and not any(matches_pattern(path, pattern) for pattern in self.ignored)


@dataclass(frozen=True, slots=True)
class ProjectCheck:
    kinds: tuple[CheckKind, ...]  # What it is known to check, with tasks resolved through their scripts.
    argv: tuple[str, ...]
    folder: str  # From the top. Empty for the top itself.
    origin: Origin
    source: str  # Such as `ci.yml:14`, `AGENTS.md:3` or `web/package.json`.
    parts: tuple[Part, ...]  # All that it runs, checks or not, less what only prints or reads.
    reads: Mapping[str, tuple[str, ...]]  # By folder, patterns for the files in it on which its result depends.
    trigger: PathFilter  # The files after whose change CI, or the user, asks for it.

    def applies_to(self, changed: Iterable[str]) -> bool:
        """The paths are from the top."""
        return any(self.trigger.passes(path) and self._reads(path) for path in changed)

    def _reads(self, path: str) -> bool:
        patterns = ((folder, each) for folder in ("", *ancestry(path)) for each in self.reads.get(folder, ()))
        return any(matches_pattern(path[len(folder) :], each) for folder, each in patterns)


@dataclass(frozen=True, slots=True)
class TreeChecks:
    """What the files of one tree say of a job's work in it."""

    expected: tuple[ProjectCheck, ...] = ()
    leaves: Mapping[Part, tuple[Part, ...]] = field(default_factory=dict)  # Of what has run, and of what is required.
    hooks: frozenset[When] = frozenset()  # Of the steps that the call takes, those before which git runs a hook.
    is_the_jobs: bool = True  # The job's instructions hold in it.
