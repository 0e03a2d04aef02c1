"""What is remembered of a child, of each of its turns and of each message. In memory it is whole; stored, redacted."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from foreman_daemon.core.events import Json
from foreman_daemon.crew.usage import total

ROOT = "root"  # The id of the session at the top of a tree.

Status = Literal["running", "completed", "failed", "cancelled", "interrupted"]
Outcome = Literal["finished", "gave-up", "halted", "broken", "cancelled"]


def new_id(kind: str) -> str:
    return f"{kind}-{os.urandom(6).hex()}"


@dataclass(kw_only=True)
class Agent:
    id: str  # A nested child's is its parent's, a dot, and its own.
    session_id: str  # Of its own Pi session.
    cwd: str
    task: str  # An excerpt.
    tools: list[str]
    withheld_tools: list[str] = field(default_factory=list)  # Asked for, but its parent lacks them.
    model: str | None = None
    thinking_level: str | None = None
    session_context: str = "omit"
    project_context: str = "inherit"
    delegation: str = "none"
    role: str | None = None  # The named agent that a job runs as. A job has one turn, and no session file.
    session_file: str | None = None
    spawn_entry_id: str | None = None
    status: Status = "running"  # Of its latest turn.
    usage: Json = field(default_factory=total)  # Its own.
    deleted: bool = False  # A tombstone: it keeps the id taken and the usage counted.

    @property
    def parent_id(self) -> str:
        return self.id.rpartition(".")[0] or ROOT

    @property
    def depth(self) -> int:
        return self.id.count(".") + 1

    def is_below(self, ancestor_id: str) -> bool:
        return ancestor_id == ROOT or self.id.startswith(f"{ancestor_id}.")

    def usage_with_descendants(self, agents: Iterable["Agent"]) -> Json:
        return total([self.usage, *(other.usage for other in agents if other.is_below(self.id))])


@dataclass(kw_only=True)
class AgentTurn:
    id: str = field(default_factory=lambda: new_id("turn"))
    agent_id: str
    status: Status = "running"
    outcome: Outcome | None = None
    started_at: float | None = None  # None while it is queued.
    elapsed_ms: int = 0
    steps: int = 0
    activity: list[str] = field(default_factory=list)  # Its last few steps, one line each.
    output: str = ""
    data: Any = None  # A job's validated answer.
    error: str | None = None
    attempts: int = 0
    usage: Json = field(default_factory=total)
    ran_with: Json | None = None
    receipt: Json | None = None


@dataclass(kw_only=True)
class Mail:
    """A message, or the news that a turn has ended. It is delivered once: by a wait, or as steering."""

    id: str = field(default_factory=lambda: new_id("message"))
    source: str
    destination: str
    turn_id: str | None = None  # Of the source.
    content: str | None = None  # None for the result of that turn.
    delivered: bool = False


Record = Agent | AgentTurn | Mail
