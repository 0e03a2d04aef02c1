"""The bodies of the crew's routes."""

import json
import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Json
from foreman_daemon.core.text import excerpt

TEXT_LIMIT = 2**20
LEVELS = ("off", "minimal", "low", "medium", "high", "xhigh", "max")


def _well_formed(value: Any) -> Any:
    """With each lone surrogate replaced, so that it can be stored and sent."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))


Text = Annotated[str, BeforeValidator(_well_formed)]
Value = Annotated[Any, BeforeValidator(_well_formed)]
Milliseconds = Annotated[float | None, Field(ge=0, le=2**53, description="Without it, there is no limit.")]


def thinking_level(given: Any) -> str | None:
    if given is not None and str(given).lower() not in LEVELS:
        raise Invalid(f"thinking: {excerpt(str(given), 100)!r} is not a level; use one of {', '.join(LEVELS)}")
    return None if given is None else str(given).lower()


def model_name(given: Any) -> str | None:
    if given not in (None, "") and not (isinstance(given, str) and re.fullmatch(r"[^-\0][^\0]{0,499}", given)):
        raise Invalid(f"model: {excerpt(str(given), 100)!r} is not the name of a model; write provider/id")
    return given or None


def worded(field: str, text: str | None) -> str:
    if text is None or not text.strip():
        raise Invalid(f"{field}: it is required, and must not be blank")
    return text


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=TEXT_LIMIT)


class Parent(Body):
    """What a child takes from its parent. When the caller is a child itself, the daemon's own record counts."""

    cwd: str
    tools: list[str] | None = Field(default=None, description="No child gets any other. Without it, no limit.")
    model: str | None = None
    thinking: str | None = None
    pi_command: list[str] = []


class Spawn(Body):
    parent: Parent
    task: Text
    agent_id: str | None = None
    session_context: Literal["omit", "inherit", "compact"] = "omit"
    conversation: list[Json] = Field(default=[], description="The parent's messages, in Pi's format, unless omitted.")
    project_context: Literal["inherit", "omit"] = "inherit"
    model: str | None = None
    thinking_level: str | None = None
    delegation: Literal["none", "fanout"] = "none"
    tools: str | list[str] | None = Field(default=None, description="`none`, `read`, `modify` or a list of names.")
    spawn_entry_id: str | None = Field(default=None, max_length=200)


class Job(Body):
    task: Text | None = None
    agent: str | None = None
    answer_schema: Value = Field(default=None, alias="schema", description="An object, inline JSON or a path.")
    model: str | None = None
    thinking: str | None = None
    system_prompt: Text | None = None
    tools: str | list[str] | None = None
    debug_mode: bool | None = None


class Batch(Job):
    """`task` or `tasks`. An item of `tasks` overrides the fields that it has."""

    parent: Parent
    tasks: list[Job] | None = None
    run_mode: Literal["sequential", "parallel"] = "sequential"


class Progress(Body):
    agent_ids: list[str] = Field(max_length=10_000)
    revision: int = Field(default=-1, description="Of the last answer. This one comes when anything has changed since.")
    timeout_ms: Milliseconds = None
    cancel_on_hangup: bool = False


class Message(Body):
    message: Text
    behavior: str | None = Field(default=None, max_length=100, description="From older calls; it is only echoed.")
    pi_command: list[str] = []


class Wait(Body):
    turn_id: str | None = None
    timeout_ms: Milliseconds = None


class SchemaSource(Body):
    source: str = Field(description="Inline JSON, or a path relative to `cwd`.")
    cwd: str


class Answer(Body):
    """`data`, or the `reason` for giving up."""

    session_id: str
    data: Value = None
    reason: Text | None = None
