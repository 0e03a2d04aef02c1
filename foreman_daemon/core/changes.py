"""How the working tree differs from the tree at the job's prompt, whether staged, committed or untracked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from foreman_daemon.core.evidence import CodeVersion
from foreman_daemon.core.session import UserJob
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
    before_id: str = ""  # git's name for the content that it had.
    is_moved: bool = False  # It is deleted, and a file of the same name or content is added.
    submodule: SubmoduleMove | None = None  # The path is that of a submodule, whose committed files are not listed.


@dataclass(frozen=True, slots=True)
class MadeCommit:
    id: str
    title: str  # Its short hash and its subject.
    at: float  # When it was last made, to the second.
    files: tuple[str, ...] = ()  # From the top of its tree.


@dataclass(frozen=True, slots=True)
class ChangedTree:
    """One working tree of a job, as it is now."""

    root: str
    start: UserJob  # The job, with the top, the checkpoint and the commit of the tree that holds this one.
    prefix: str = ""  # Its folder from `Changes.root`, with a slash.
    branch: str = ""
    version: CodeVersion = field(default_factory=CodeVersion)
    is_checked_out: bool = True  # Otherwise the version is that of a commit which the job has made and left.
    commits: tuple[MadeCommit, ...] = ()  # Those made here since the job began, the latest first.
    under_way: str = ""  # A merge or a rebase that the job began and has not ended.
    other_branches: tuple[str, ...] = ()  # The job has committed on these too.

    @property
    def inside(self) -> str:
        """Its folder in the tree that holds it, with a slash. Empty for that tree itself."""
        return f"{self.root}/".removeprefix(f"{self.start.root}/")


@dataclass(frozen=True, slots=True)
class Changes:
    files: tuple[Change, ...] = ()
    complete: bool = True  # False when a limit left files out.
    exact: bool = True  # False when `before` is the commit's text, and may lack the user's earlier edits.
    root: str = ""  # The top of the tree in which the job began.
    letters: Mapping[str, str] = field(default_factory=dict)  # Those of `git status --short`, by path.
    head: str | None = None  # The commit that is checked out now. None outside git.
    trees: tuple[ChangedTree, ...] = ()  # That at `root` first, then each other that holds a change.
    lost: tuple[str, ...] = ()  # Files that are gone, and that git never had.
    lost_for_good: tuple[str, ...] = ()  # Those of them that no checkpoint has either.

    def of(self, tree: ChangedTree) -> "Changes":
        """Those in one tree and in the repositories that its checkpoint covers, from its top."""
        apart = [each for each in self.trees if each.start.root != tree.start.root]
        others = tuple(each.prefix for each in apart if len(each.prefix) > len(tree.prefix))
        own = (each for each in self.files if each.path.startswith(tree.prefix) and not each.path.startswith(others))
        files = tuple(replace(each, path=each.path.removeprefix(tree.prefix)) for each in own)
        return Changes(files, self.complete, self.exact, tree.root)


@dataclass(frozen=True, slots=True)
class NewCommits:
    """What git holds of a job."""

    made: tuple[str, ...] = ()  # Each with its hash and subject, the latest first.
    unpushed: int | None = None  # How many of the branch's commits no remote has. None where there is no remote.
    files: tuple[str, ...] = ()  # That they change.


@dataclass(frozen=True, slots=True)
class NamedFile:
    """A file that a message or a prompt names, as it is now."""

    path: str  # From the top of the tree.
    changed_at: float
