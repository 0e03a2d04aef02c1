"""Pi's session files. Their entries form a tree, and the run is the branch that ends at the last one."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from foreman_daemon.core.events import Call, Event, Finish, Json, Prompt, ToolCall
from foreman_daemon.hosts.pi.tools import pi_call, pi_result
from foreman_daemon.hosts.transcripts.recording import Moment, RecordedRun, Recording
from foreman_daemon.hosts.wire import text_in, validated

NAME = "a Pi session"


class PiMessage(BaseModel):
    role: str
    content: Any = None
    stopReason: str | None = None
    toolCallId: str | None = None
    isError: bool | None = False


def recognises(document: Json) -> bool:
    return document.get("type") == "session" or (document.get("type") == "message" and "parentId" in document)


def runs(recording: Recording) -> Iterator[RecordedRun]:
    header: Json = {}
    lines: dict[str, int] = {}
    parents: dict[int, int] = {}
    last = 0
    for number, entry in recording.documents():
        if entry.get("type") == "session":
            header = header or entry
            continue
        # After a line that was lost, and in files from before there was a tree, an entry follows the one above it.
        parent = entry.get("parentId", "")
        parents[number] = 0 if parent is None else lines.get(str(parent), last)
        lines[str(entry.get("id"))] = last = number
    branch = set()
    while last:
        branch.add(last)
        last = parents[last]
    yield RecordedRun(str(header.get("id", "")), str(header.get("cwd", "")), _moments(recording, branch))


def _moments(recording: Recording, branch: set[int]) -> Iterator[Moment]:
    conversation = _Conversation()
    for number, entry in recording.documents():
        if number in branch and entry.get("type") == "message":
            with recording.line(number):
                message = validated(PiMessage, entry.get("message"))
                yield from (Moment(event, number) for event in conversation.events(message))


class _Conversation:
    def __init__(self) -> None:
        self._calls: dict[str, Call] = {}
        self._in_mid_run = False

    def events(self, message: PiMessage) -> Iterator[Event]:
        text = text_in(message.content)
        if message.role == "user" and text.strip():
            yield Prompt(text, amends=self._in_mid_run)
        elif message.role == "toolResult" and (call := self._calls.pop(message.toolCallId or "", None)):
            yield pi_result(call, text, bool(message.isError))
        elif message.role == "assistant":
            completed = message.stopReason not in ("error", "aborted")
            calls = list(_calls_in(message.content)) if completed else []
            self._calls, self._in_mid_run = {call.id: call for call in calls}, bool(calls)
            yield from map(ToolCall, calls)
            if completed and not calls:
                yield Finish(text)


def _calls_in(content: Any) -> Iterator[Call]:
    for part in content if isinstance(content, list) else ():
        match part:
            case {"type": "toolCall", "name": str(name)}:
                yield pi_call(name, part.get("arguments"), str(part.get("id", "")))
