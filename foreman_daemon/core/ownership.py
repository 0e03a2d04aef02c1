"""The evidence from which we tell whose a change is."""

from enum import IntEnum
from typing import NamedTuple

from foreman_daemon.core.guard import WriteScope


class Stamp(NamedTuple):
    """One version of a file. A commit has only a time, to the second."""

    modified: float
    changed: float = 0  # When its inode last changed. `tar` and `cp -p` cannot backdate this.
    inode: int = 0
    slack: float = 0  # How much later than `modified` it may have been.


class VersionState(IntEnum):
    """What an earlier version of a file was, from the least to the most exposed."""

    RETOUCHED = 0  # The session then moved it or changed its mode, so its inode's time says nothing.
    EXISTED = 1
    STAGED = 2
    UNSTAGED = 3


class EarlierVersion(NamedTuple):
    """A version of a file that the session found there. Its later edits do not make that work its own."""

    path: str
    stamp: Stamp
    standing: VersionState
    head: str = ""  # The commit from which it differed.


class OwnerQuestion(NamedTuple):
    """Whose is this?"""

    stamp: Stamp
    path: str = ""  # Given when earlier versions count.
    # Ignore earlier versions below this state, since git can restore them. Above EXISTED, git tracks the file.
    least: VersionState = VersionState.EXISTED


class Snapshot(NamedTuple):
    """The tree at a prompt."""

    at: float  # By the clock that dates files.
    baseline: str = ""  # Its checkpoint, or what stands in for one.
    head: str = ""
    versions: tuple[EarlierVersion, ...] | None = None  # The uncommitted files, where git could list them.
    problem: str = ""
    log_size: int = 0  # Of HEAD's reflog, in bytes.


class BusySpan(NamedTuple):
    scope: WriteScope
    began: float
    ended: float
