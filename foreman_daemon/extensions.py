"""What an extension is written against. These names are public: docs/extensions.md is their manual."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

__all__ = ["ENTRY_POINTS", "EventKind", "Extension", "ExtensionEvent", "ExtensionRule", "FileDiff"]

ENTRY_POINTS = "foreman_daemon.extensions"
EventKind = Literal["prompt", "call", "result", "finish"]


@dataclass(frozen=True)
class FileDiff:
    path: str  # From `ExtensionEvent.root`.
    status: Literal["added", "modified", "deleted"]
    before: str | None  # None when absent, binary or too large.
    after: str | None


@dataclass(frozen=True)
class ExtensionEvent:
    kind: EventKind
    cwd: str
    root: str | None = None  # The top of the git repository.
    job: str = ""  # What the user asked for.
    text: str = ""  # The prompt, the shell command or the final message.
    tool: str = ""  # The host's own name for it.
    commands: tuple[tuple[str, ...], ...] = ()  # Each simple command of a shell call, without `sudo` and the like.
    writes: tuple[str, ...] = ()  # The absolute paths that the call is seen to write.
    output: str = ""
    exit_code: int | None = None
    changes: tuple[FileDiff, ...] | None = None  # At a finish, the job's own. None when they are unknown.


@dataclass(frozen=True)
class ExtensionRule:
    name: str  # Its id is the extension's, a hyphen and this.
    on: Sequence[EventKind]
    check: Callable[[ExtensionEvent], Iterable[str]]  # A sentence for each thing that it objects to.
    instead: str  # What the agent should do in its place.
    level: Literal["off", "warn", "block"] = "block"  # Until the user sets another.


@dataclass(frozen=True)
class Extension:
    """What the entry point returns, when it is called with the extension's table of config.toml."""

    rules: Sequence[ExtensionRule] = ()
    responsibilities: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # By id, as in config.toml.
