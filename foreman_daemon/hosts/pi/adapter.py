"""The adapter for the Pi coding agent."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, assert_never

from pydantic import BaseModel, Field

from foreman_daemon.core.events import (
    Answered,
    Author,
    Died,
    End,
    Envelope,
    Event,
    Finish,
    Json,
    Prompt,
    Start,
    ToolCall,
    Waiting,
)
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.hosts.bridge_protocol import PiEnvelope, pi_answer
from foreman_daemon.hosts.pi.tools import pi_call, pi_result
from foreman_daemon.hosts.wire import text_in, validated


class PiLifecycle(BaseModel):
    type: Literal["session_start", "session_shutdown"]


class PiInput(BaseModel):
    type: Literal["input"]
    text: str = Field(pattern=r"\S")
    source: str | None = None
    streamingBehavior: str | None = None


class PiTool(BaseModel):
    type: Literal["tool_call", "tool_result"]
    toolName: str = Field(min_length=1)
    toolCallId: str | None = None
    input: Any = {}
    content: Any = None
    structuredContent: Any = None
    isError: bool | None = False


class PiSettle(BaseModel):
    type: Literal["agent_before_settle"]
    outcome: str | None = None
    last_assistant_message: str | None = None
    error: Any = None


class PiDialog(BaseModel):
    type: Literal["ui_prompt_start", "ui_prompt_end"]
    title: str | None = None


class PiRequest(PiEnvelope):
    event: Annotated[PiLifecycle | PiInput | PiTool | PiSettle | PiDialog, Field(discriminator="type")]


class PiAdapter:
    def parse(self, document: Json, variables: Mapping[str, str]) -> Envelope | None:
        request = validated(PiRequest, document)
        event = _event(request)
        return request.around("pi", event, variables) if event else None

    def render(self, document: Json, envelope: Envelope, verdict: Verdict) -> Json:
        return pi_answer(verdict)


def _event(request: PiRequest) -> Event | None:
    match event := request.event:
        case PiLifecycle():
            return Start() if event.type == "session_start" else End()
        case PiInput():
            author = Author.AGENT if event.source == "extension" else Author.USER
            return Prompt(event.text, author, amends=bool(event.streamingBehavior))
        case PiTool():
            call = pi_call(event.toolName, event.input, event.toolCallId)
            if event.type == "tool_call":
                return ToolCall(call)
            return pi_result(call, text_in(event.content), bool(event.isError), event.structuredContent)
        case PiDialog():
            return Waiting(event.title or "", reports_answer=True) if event.type == "ui_prompt_start" else Answered()
        case PiSettle():
            if event.outcome == "error":
                return Died(text_in(event.error))
            if event.outcome not in (None, "completed"):
                return None  # An aborted run is never continued.
            return Finish(event.last_assistant_message or "", continued=bool(request.continuation_active))
        case _:
            assert_never(event)


ADAPTER = PiAdapter()
