"""What a call would put in git's index and commits, and the secrets that it would write."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from foreman_daemon.core.stakes import Discard, Effect, Owner, PathSelection


@dataclass(frozen=True, slots=True)
class StagingStep:
    """One git command of the call, read from the call alone."""

    does: Literal["add", "unstage", "take away", "commit"]  # A stash or a hard reset takes changes away.
    work: Discard  # The changes that it takes.
    forced: tuple[PathSelection, ...] = ()  # What `git add -f` takes though it is ignored.


@dataclass(frozen=True, slots=True)
class StagedFile:
    effect: Effect  # The command that takes it.
    path: str
    owner: Owner
    changed_at: float
    built_on: bool = False  # The session has edited it, on top of its owner's work.
    ignored: bool = False
    secret: str = ""  # Such as `a GitHub token on line 3`. One that is committed already does not count.


@dataclass(frozen=True, slots=True)
class Staging:
    steps: tuple[tuple[StagingStep, tuple[StagedFile, ...]], ...] = ()
    takes_all: bool = False  # It is the first commit, or it ends a merge: no file can be left out.


class WrittenSecret(NamedTuple):
    effect: Effect
    path: str
    kind: str
    line: str  # Never stored.
