"""How the working tree differs from the tree at the job's prompt, whether staged, committed or untracked."""

from dataclasses import dataclass

from foreman_daemon.core.stakes import Owner


@dataclass(frozen=True, slots=True)
class Change:
    path: str  # Relative to the root.
    status: str  # added, modified or deleted
    before: str | None = None  # None when absent, binary or too large. Not redacted.
    after: str | None = None
    changed_at: float = 0  # The file's time. For a deleted file, that of the nearest folder left.
    owner: Owner = Owner.SESSION


@dataclass(frozen=True, slots=True)
class Changes:
    files: tuple[Change, ...] = ()
    complete: bool = True  # False when a limit left files out.
