"""The adapter for Pi Durable."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, assert_never

from pydantic import BaseModel, Field

from foreman_daemon.core.events import (
    Author,
    Call,
    Ending,
    Envelope,
    Event,
    Finish,
    Json,
    Prompt,
    Shell,
    ToolCall,
    ToolResult,
)
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.hosts.bridge_protocol import PiEnvelope, pi_answer
from foreman_daemon.hosts.pi.tools import exit_code_in, pi_call
from foreman_daemon.hosts.wire import text_in, validated

_NEVER_RAN = {"blocked", "invalid_arguments", "tool_unavailable"}
_INTERRUPTED = {"aborted", "interrupted", "restart_limit", "abandoned", "tool_error"}


class DurableSubmission(BaseModel):
    type: Literal["beforeRequest"]
    prompt: str = Field(pattern=r"\S")
    amends: bool = False
    source: str | None = None


class DurableCall(BaseModel):
    name: str = Field(min_length=1)
    id: str | None = None
    arguments: Any = {}


class DurableDiagnostic(BaseModel):
    code: str | None = None
    message: str | None = None


class DurableResult(BaseModel):
    output: Any = None
    content: Any = None  # The name of `output` before Durable 1.2.
    structuredOutput: Any = None
    isError: bool | None = False
    diagnostics: list[DurableDiagnostic] = []


class DurableTool(BaseModel):
    type: Literal["beforeTool", "afterTool"]
    call: DurableCall
    result: DurableResult | None = None


class DurableYield(BaseModel):
    type: Literal["onYield"]
    last_assistant_message: str | None = None


class DurableRequest(PiEnvelope):
    event: Annotated[DurableSubmission | DurableTool | DurableYield, Field(discriminator="type")]


class DurableAdapter:
    def parse(self, document: Json, variables: Mapping[str, str]) -> Envelope:
        request = validated(DurableRequest, document)
        return request.around("pi-durable", _event(request), variables)

    def render(self, document: Json, envelope: Envelope, verdict: Verdict) -> Json:
        return pi_answer(verdict)


def _event(request: DurableRequest) -> Event:
    match event := request.event:
        case DurableSubmission():
            author = Author.AGENT if event.source == "extension" else Author.USER
            return Prompt(event.prompt, author, event.amends)
        case DurableTool():
            call = pi_call(event.call.name, event.call.arguments, event.call.id)
            return ToolCall(call) if event.type == "beforeTool" else _result(call, event.result or DurableResult())
        case DurableYield():
            return Finish(event.last_assistant_message or "", continued=bool(request.continuation_active))
        case _:
            assert_never(event)


def _result(call: Call, result: DurableResult) -> ToolResult:
    codes = {diagnostic.code for diagnostic in result.diagnostics}
    said = "\n".join(diagnostic.message or "" for diagnostic in result.diagnostics)
    text, failed = text_in(result.output or result.content), bool(result.isError)
    if codes & _NEVER_RAN:
        return ToolResult(call, said, failed=True, ending=Ending.NEVER_RAN)
    if not isinstance(call.operation, Shell):
        return ToolResult(call, text or said, failed=failed)
    if codes & _INTERRUPTED:
        return ToolResult(call, text, failed=True, ending=Ending.INTERRUPTED)
    match result.structuredOutput:
        case {"output": str(output), "exitCode": int(code)} as structured:
            return ToolResult(call, output, code, failed or code != 0, cut=bool(structured.get("truncated")))
    return ToolResult(call, text, exit_code_in(said or text) if failed else 0, failed)


ADAPTER = DurableAdapter()
