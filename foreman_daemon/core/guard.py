"""What the guard remembers for a session."""

from enum import IntEnum
from typing import Literal

from frozendict import frozendict

from foreman_daemon.core.stakes import SavedPatch, Stash
from foreman_daemon.core.state import FrozenMap, State

SHARED_BRANCHES = ("main", "master", "trunk", "develop")


class WriteScope(IntEnum):
    """Which of the files that change during a call are the session's doing."""

    NEW_FILES = 0  # A test run or a background job: not the files that git tracks.
    ALL_FILES = 1


class Busy(State):
    """An unbroken stretch of time in which some call of the session was running."""

    since: float = 0
    latest: float = 0  # When its last call began.
    calls: tuple[str, ...] = ()


class Agreement(State):
    """The agent's final message, and the user's yes to it. An answer in a dialog need not be a yes."""

    message: str = ""
    reply: str = ""
    chosen: tuple[str, ...] = ()  # In a dialog: the wording of the options that they picked, and what they typed.


class GuardMemory(State):
    prompt_at: float = 0
    asked_at: float = 0  # The same, of the last prompt that was the user's.
    head: str = ""  # The commit at the last prompt.
    surveyed: bool = True  # False when git could not say what was uncommitted then.
    call_at: float = 0  # When its latest call began.
    busy: FrozenMap[WriteScope, Busy] = frozendict()
    written: FrozenMap[str, float] = (
        frozendict()
    )  # The last few files that it wrote: a hash of the path, and the file's time.
    env_files: tuple[str, ...] = ()  # A hash of the path of each `.env` that it has read.
    composed: tuple[str, ...] = ()  # The same of the last few files whose whole text is its own.
    stashes: tuple[Stash, ...] = ()
    patches: tuple[SavedPatch, ...] = ()  # The last few.
    moved: tuple[str, ...] = ()  # A hash of each of the last few paths to which it moved someone else's file.
    tags: tuple[str, ...] = ()  # Those that it has made in this job.
    commits: int = 0  # How many of the newest commits it has made itself.
    rewrote: bool = False  # It has amended or rebased.
    rejected: FrozenMap[str, Literal["behind", "unseen"]] = (
        frozendict()
    )  # By branch. `unseen`: the remote has commits we never had.
    created: tuple[str, ...] = ()  # Branches, databases, tables, volumes and resources that it made.
    refused_by_hooks: tuple[str, ...] = ()  # The verbs of git whose hooks refused the last try.
    merged: tuple[str, ...] = ()  # The branches that it has seen merged in this job.
    message: str = ""  # Its final message, until the user answers.
    agreement: Agreement | None = None
    answers: tuple[Agreement, ...] = ()  # To the questions of the last dialog.
    answered_at: float = 0

    @property
    def agreements(self) -> list[Agreement]:
        return [*self.answers, *filter(None, [self.agreement])]
