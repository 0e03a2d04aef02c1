"""One event with everything that is known about it: what a rule gets to see."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from foreman_daemon.core.changes import Changes
from foreman_daemon.core.events import Call, Event, ToolCall, ToolResult
from foreman_daemon.core.record import CommandRun, Detail
from foreman_daemon.core.script import Script
from foreman_daemon.core.session import Session
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.stakes import Effect, Stakes


@dataclass(frozen=True, slots=True)
class Place:
    """Absolute paths, with symbolic links resolved."""

    cwd: str
    root: str | None  # The top of the git repository, if there is one.
    home: str
    data_dir: str


@dataclass(slots=True)
class Facts:
    """What was gathered from the working tree. None means unknown: not needed, not readable, or a replay."""

    stakes: Stakes | None = None
    changes: Changes | None = None
    commands: tuple[CommandRun, ...] = ()


@dataclass(slots=True)
class Case:
    session: Session
    event: Event
    place: Place
    now: float
    settings: Settings
    variables: Mapping[str, str]  # The caller's environment over the data directory's .env. Never stored.
    subagent: str = ""
    new_job: bool = False  # This event began `session.job`.
    new_work: bool = False  # This event began `session.work`.
    script: Script | None = None  # For a shell call and its result.
    effects: tuple[Effect, ...] = ()  # For a tool call.
    facts: Facts = field(default_factory=Facts)
    detail: Detail = field(default_factory=Detail)
    notices: list[str] = field(default_factory=list)  # For the user, once.

    @property
    def call(self) -> Call | None:
        return self.event.call if isinstance(self.event, ToolCall | ToolResult) else None
