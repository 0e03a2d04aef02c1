"""How the working tree differs from the tree at the job's prompt, whether staged, committed or untracked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from foreman_daemon.core.stakes import Owner


@dataclass(frozen=True, slots=True)
class SubmoduleMove:
    """Each is a commit of the submodule, or empty."""

    old: str
    new: str
    checked_out: str


@dataclass(frozen=True, slots=True)
class Change:
    path: str  # Relative to `Changes.root`.
    status: str  # added, modified or deleted
    before: str | None = None  # None when absent, binary or too large. Lines end in LF. Not redacted.
    after: str | None = None
    changed_at: float = 0  # The file's ctime. For a deleted file, that of the nearest folder left.
    owner: Owner = Owner.SESSION
    submodule: SubmoduleMove | None = None  # The path is that of a submodule, whose committed files are not listed.


@dataclass(frozen=True, slots=True)
class Changes:
    files: tuple[Change, ...] = ()
    complete: bool = True  # False when a limit left files out.
    exact: bool = True  # False when `before` is the commit's text, and may lack the user's earlier edits.
    root: str = ""  # The top of the tree in which the job began.
    letters: Mapping[str, str] = field(default_factory=dict)  # Those of `git status --short`, by path.
    head: str | None = None  # The commit that is checked out now. None outside git.

    def below(self, folder: str) -> "Changes":
        """Those in a folder whose name ends in a slash, from its top."""
        files = [replace(each, path=each.path[len(folder) :]) for each in self.files if each.path.startswith(folder)]
        return Changes(tuple(files), self.complete, self.exact, f"{self.root}/{folder[:-1]}")


@dataclass(frozen=True, slots=True)
class NewCommits:
    """What git holds of a job."""

    made: tuple[str, ...] = ()  # Each with its hash and subject, the latest first.
    unpushed: int | None = None  # How many of the branch's commits no remote has. None where there is no remote.


@dataclass(frozen=True, slots=True)
class NamedFile:
    """A file that a message or a prompt names, as it is now."""

    path: str  # From the top of the tree.
    changed_at: float
