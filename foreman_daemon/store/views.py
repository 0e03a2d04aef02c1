"""Sessions and decisions as the inspection routes give them. Times are seconds since the epoch."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from foreman_daemon.core.record import Detail
from foreman_daemon.core.verdict import Action


class Decision(BaseModel):
    """One event and the answer to it."""

    id: str
    client: str
    session_id: str
    at: float
    step: int
    kind: Literal["start", "prompt", "call", "result", "finish", "interrupt", "end", "waiting", "answered", "error"]
    tool: str
    summary: str = Field(description="The prompt, call or final message, shortened and redacted.")
    action: Action
    rule: str
    reason: str = Field(description="What the agent was told.")
    objection: bool = Field(description="A rule objected, even if observe mode withheld the action.")
    detail: Detail


class LastObjection(BaseModel):
    id: str
    at: float
    kind: str
    action: Action
    withheld: str = Field(description="The action that observe mode kept back.")
    rule: str
    seen: str


@dataclass(frozen=True, slots=True)
class DecisionFilter:
    """Which decisions to list."""

    session: str = ""  # An id, or else the start of one.
    client: str = ""
    rule: str = ""
    action: Action | None = None  # Also one that was withheld.
    since: float | None = None
    until: float | None = None
    objections: bool = False
    brief: bool = False  # Leave out the results of calls that went well and ran no tests.
