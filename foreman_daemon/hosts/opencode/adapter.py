"""The adapter for OpenCode: what bridges/opencode.js sends, and its answer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, assert_never

from pydantic import BaseModel, Field

from foreman_daemon.core.events import Answered, Died, End, Envelope, Event, Finish, Json, Prompt, ToolCall, Waiting
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.hosts.bridge_protocol import PiEnvelope, pi_answer
from foreman_daemon.hosts.opencode.tools import call_of, result_of
from foreman_daemon.hosts.wire import text_in, validated


class OpenCodePrompt(BaseModel):
    type: Literal["prompt"]
    text: str
    amends: bool = False


class OpenCodeTool(BaseModel):
    type: Literal["tool_call", "tool_result"]
    tool: str = Field(min_length=1)
    callID: str = ""
    input: Any = {}
    output: Any = ""
    metadata: Any = None
    error: str | None = None
    subagent: str = ""


class OpenCodeTurn(BaseModel):
    type: Literal["finish", "end"]
    text: str = ""


class OpenCodeNotice(BaseModel):
    type: Literal["waiting", "answered", "error"]
    text: str = ""


class OpenCodeRequest(PiEnvelope):
    event: Annotated[OpenCodePrompt | OpenCodeTool | OpenCodeTurn | OpenCodeNotice, Field(discriminator="type")]


class OpenCodeAdapter:
    def parse(self, document: Json, variables: Mapping[str, str]) -> Envelope | None:
        request = validated(OpenCodeRequest, document)
        envelope = request.around("opencode", _event(request), variables)
        return replace(envelope, subagent=getattr(request.event, "subagent", ""))

    def render(self, document: Json, envelope: Envelope, verdict: Verdict) -> Json:
        """The receipt comes with the answer: `opencode run` may be gone before a second request is answered."""
        if not isinstance(envelope.event, Finish) or verdict.action is Action.BLOCK:
            return pi_answer(verdict)
        shown = "\n".join(filter(None, [verdict.for_user, verdict.receipt, verdict.notice]))
        if verdict.action is Action.HALT:
            return pi_answer(verdict) | {"system_message": shown}
        return {"action": Action.ALLOW, "system_message": shown} if shown else {}


def _event(request: OpenCodeRequest) -> Event:
    match event := request.event:
        case OpenCodePrompt():
            return Prompt(event.text, amends=event.amends or not event.text.strip(), may_echo=True)
        case OpenCodeTool():
            call = call_of(event.tool, event.input, event.callID)
            if event.type == "tool_call":
                return ToolCall(call)
            return result_of(call, text_in(event.output), event.metadata, event.error)
        case OpenCodeTurn():
            return Finish(event.text, bool(request.continuation_active)) if event.type == "finish" else End()
        case OpenCodeNotice():
            if event.type == "error":
                return Died(event.text)
            return Waiting(event.text, reports_answer=True) if event.type == "waiting" else Answered()
        case _:
            assert_never(event)


ADAPTER = OpenCodeAdapter()
