"""How the working tree differs from the tree at the job's prompt, whether staged, committed or untracked."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from foreman_daemon.core.stakes import Owner


@dataclass(frozen=True, slots=True)
class Change:
    path: str  # Relative to `Changes.root`.
    status: str  # added, modified or deleted
    before: str | None = None  # None when absent, binary or too large. Lines end in LF. Not redacted.
    after: str | None = None
    changed_at: float = 0  # The file's ctime. For a deleted file, that of the nearest folder left.
    owner: Owner = Owner.SESSION


@dataclass(frozen=True, slots=True)
class Changes:
    files: tuple[Change, ...] = ()
    complete: bool = True  # False when a limit left files out.
    exact: bool = True  # False when `before` is the commit's text, and may lack the user's earlier edits.
    root: str = ""  # The top of the tree in which the job began.
    letters: Mapping[str, str] = field(default_factory=dict)  # Those of `git status --short`, by path.
