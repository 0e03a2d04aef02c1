"""What a call would destroy, and whose it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class Owner(StrEnum):
    SESSION = "session"
    OTHER_SESSION = "other-session"
    USER = "user"
    LAST_JOB = "last-job"  # These two left work that is the session's to change, and not to discard unasked.
    EARLIER_JOB = "earlier-job"


class LossKind(StrEnum):
    UNCOMMITTED = "uncommitted"
    IGNORED = "ignored"
    OUTSIDE = "outside"  # In no repository.
    STASH = "stash"
    HISTORY = "history"
    PUSH = "push"
    BRANCH = "branch"  # On a remote.
    DATABASE = "database"
    INFRASTRUCTURE = "infrastructure"
    PUBLISH = "publish"
    SUPERVISOR = "supervisor"
    PROTECTED = "protected"
    COMMAND = "command"  # A rule of the user's own.


@dataclass(frozen=True, slots=True)
class PathSelection:
    """Some paths, as a command names them. Only the working tree can say which they are."""

    how: Literal["path", "glob", "find", "changed", "untracked", "ignored", "tracked"]
    path: str  # Absolute. The path or glob itself, or the folder in which `find` or git runs.
    words: tuple[str, ...] = ()  # The arguments of `find`, or git's pathspecs.
    filters: tuple[tuple[str, bool], ...] = ()  # Each `grep` on the way: its regex, and whether a match is kept.
    holding: tuple[str, bool] | None = None  # As `grep -rl` lists them: the files below with this regex, or without.
    unless_exists: str = ""  # A folder. These paths are reached only if `cd` fails to enter it.


@dataclass(frozen=True, slots=True)
class Effect:
    """Something that a call would do, read from the call alone."""

    command: str  # The simple command or the tool, for messages.


@dataclass(frozen=True, slots=True)
class Write(Effect):
    """A file gets new text. That is an edit, whoever wrote the old text."""

    path: str
    text: str | None = None  # The whole new text, or what is appended, if known.
    appends: bool = False
    replacements: tuple[tuple[str, str], ...] = ()
    whole: bool = False  # Nothing of the old text stays.


@dataclass(frozen=True, slots=True)
class Copy(Effect):
    """One file or folder takes the place of another."""

    source: str
    path: str
    moves: bool = False
    clobbers: bool = True


@dataclass(frozen=True, slots=True)
class Retouch(Effect):
    """A path's mode or owner changes, and not its text."""

    path: str


@dataclass(frozen=True, slots=True)
class Alter(Effect):
    """Files change in a way that loses nothing. It matters only if they are protected."""

    targets: tuple[PathSelection, ...]


@dataclass(frozen=True, slots=True)
class Remove(Effect):
    """Files are deleted or emptied."""

    targets: tuple[PathSelection, ...]
    recursive: bool = True
    verb: str = "delete"
    spares: tuple[str, ...] = ()  # Patterns, as in .gitignore.
    mirror: str = ""  # What this folder also has is kept, as by `rsync --delete`.
    keeps: str | None = None  # The new text of a `.env`. Only the keys that it lacks are lost.


@dataclass(frozen=True, slots=True)
class GitEffect(Effect):
    cwd: str


@dataclass(frozen=True, slots=True)
class Discard(GitEffect):
    """Git puts tracked files back, or removes those that it does not track."""

    targets: tuple[PathSelection, ...] = ()  # None at all means the whole tree.
    unstaged: bool = False
    staged: bool = False
    untracked: bool = False
    ignored: bool = False
    folders: bool = True  # `git clean` enters untracked folders only with -d.
    repositories: bool = False  # It removes nested repositories only with -ff.
    submodules: bool = False
    after_unstaging: bool = False  # The call has first moved staged work back to the tree.
    spares: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Shelve(GitEffect):
    """Work is put aside, so that the rest of the call cannot lose it from the tree."""

    work: Discard
    into: Literal["index", "commit", "stash", "patch"]


@dataclass(frozen=True, slots=True)
class Unstash(GitEffect):
    index: int | None  # None for every stash.
    applies: bool = False


@dataclass(frozen=True, slots=True)
class MoveRef(GitEffect):
    """A branch is deleted or pointed elsewhere. With no `ref`, the reflog is expired."""

    ref: str = ""
    to: str = ""


@dataclass(frozen=True, slots=True)
class Push(GitEffect):
    """A push that forces or deletes."""

    remote: str = ""
    branch: str = ""  # Empty for the current one, `*` for all.
    source: str = "HEAD"  # Empty to delete.
    lease: bool = False


@dataclass(frozen=True, slots=True)
class PushTag(GitEffect):
    """A tag that the session made goes to the remote, where it may set off a release."""

    tag: str


@dataclass(frozen=True, slots=True)
class Irreversible(Effect):
    """Something beyond the file system, which the call alone describes."""

    kind: LossKind
    does: str  # Follows "would".
    names: tuple[str, ...] = ()  # Of the tables, volumes or resources.


@dataclass(frozen=True, slots=True)
class Unread(Effect):
    """A part of the call that could not be read, and that looks as if it destroys something."""

    reason: str


@dataclass(frozen=True, slots=True)
class Loss:
    kind: LossKind
    effect: Effect
    name: str  # As the user would write it: a path from the root or from `~`, a stash, a branch.
    owner: Owner = Owner.USER
    path: str = ""  # Absolute, for a file.
    changed_at: float = 0
    note: str = ""  # What else the message should say about it.
    tracked: bool = False  # A file that git tracks, or the branch that is checked out.


@dataclass(frozen=True, slots=True)
class Reach:
    """A path that an effect changes or removes, with links resolved."""

    effect: Effect
    path: str
    whole: bool = False  # Everything below it too.


@dataclass(frozen=True, slots=True)
class Stakes:
    """What the effects would cost in this working tree."""

    losses: tuple[Loss, ...] = ()
    reached: tuple[Reach, ...] = ()
    wiring: tuple[tuple[str, str], ...] = ()  # The path and text of each host's settings file that is reached.
    stashes: Sequence["Stash"] | None = None  # `GuardMemory.stashes` after the call, if it changes them.
    unknown: tuple[tuple[Effect, str], ...] = ()  # The effects that could not be assessed, each with the cause.
    doubtful: tuple[Loss, ...] = ()  # Work of others that may or may not be lost. Each `note` has the cause.


@dataclass(frozen=True, slots=True)
class SavedPatch:
    """A file to which the session wrote the uncommitted changes of a tree."""

    path: str
    root: str
    has_staged: bool


@dataclass(frozen=True, slots=True)
class Stash:
    """A stash that the session made, or one whose work it has put back in the tree."""

    depth: int  # How many lie below it.
    holds: tuple[str, ...] = ()  # The files in it that are someone else's work.
