"""Gemini CLI's chats. A message is written again as it grows, and its last version counts."""

import re
from collections.abc import Iterator

from foreman_daemon.core.events import Author, Ending, Finish, Json, Prompt, ToolResult
from foreman_daemon.hosts.gemini.adapter import ADAPTER, as_typed, result_of
from foreman_daemon.hosts.transcripts.recording import Moment, RecordedRun, Recording
from foreman_daemon.hosts.transcripts.turns import RecordedTurn
from foreman_daemon.hosts.wire import object_in, objects_in, text_in

NAME = "a Gemini CLI chat"
FILES = "session-*.json"  # Older releases wrote one document.
_CONTEXT = "<session_context>"
_WORKSPACE = re.compile(r"Workspace Directories:\*\*\n +- (.+)|working in the directory: (.+)")
_NEVER_RAN = ("Tool execution blocked", "Tool execution denied", "Agent execution stopped")


def recognises(document: Json) -> bool:
    return {"sessionId", "projectHash"} <= document.keys() or document.get("type") == "gemini"


def runs(recording: Recording) -> Iterator[RecordedRun]:
    """A rewind is not followed: what it takes back did happen."""
    header: Json = {}
    messages: dict[str, tuple[int, Json]] = {}
    for line, entry in recording.documents():
        if "projectHash" in entry:
            header = header or entry
        for message in [entry, *objects_in(object_in(entry.get("$set", entry)).get("messages"))]:
            if message.get("type") in ("user", "gemini", "error"):
                messages[str(message.get("id", line))] = line, message
    texts = (text_in(message.get("content")) for _, message in messages.values())
    folder = _WORKSPACE.search(next((text for text in texts if text.startswith(_CONTEXT)), ""))
    moments = _moments(list(messages.values()), is_subagent=header.get("kind") == "subagent")
    yield RecordedRun(text_in(header.get("sessionId")), (folder[1] or folder[2]) if folder else "", moments)


def _moments(messages: list[tuple[int, Json]], is_subagent: bool) -> Iterator[Moment]:
    turn = RecordedTurn()
    for line, message in messages:
        text = text_in(message.get("content"))
        if message["type"] == "error":
            turn.breaks_off()
        elif message["type"] == "user" and text and not text.startswith(_CONTEXT):
            yield from turn.hears_back(Prompt(as_typed(text), Author.AGENT if is_subagent else Author.USER), line)
        elif message["type"] == "gemini" and text and not is_subagent:
            turn.says(Finish(text), line)
        for entry in objects_in(message.get("toolCalls")):
            yield from _tool(turn, entry, line)
    yield from turn.ends()


def _tool(turn: RecordedTurn, entry: Json, line: int) -> Iterator[Moment]:
    call = ADAPTER.call(text_in(entry.get("name")), entry.get("args"), text_in(entry.get("id")))
    yield turn.calls(call, line)
    for part in objects_in(entry.get("result"))[:1]:
        response = object_in(object_in(part.get("functionResponse")).get("response"))
        text = text_in(response.get("output") or response.get("error"))
        if entry.get("status") == "cancelled" or text.startswith(_NEVER_RAN):
            yield Moment(ToolResult(call, text, failed=True, ending=Ending.NEVER_RAN), line)
        else:
            yield Moment(result_of(call, text, "error" in response), line)
    if entry.get("status") == "cancelled":
        turn.breaks_off()
