"""Claude Code's transcripts, in the order of the file. Calls made side by side branch its tree, so that is not used."""

from collections.abc import Iterator
from typing import Any

from foreman_daemon.core.events import Author, Call, Ending, Finish, Json, Shell, ToolResult
from foreman_daemon.hosts.claude.adapter import (
    ADAPTER,
    DIALOG,
    PLAN,
    STDOUT_LIMIT,
    exchanges_in,
    failed_result,
    is_approval,
    shell_result,
)
from foreman_daemon.hosts.claude.notifications import NOTIFICATION
from foreman_daemon.hosts.transcripts.recording import Moment, RecordedRun, Recording
from foreman_daemon.hosts.transcripts.turns import RecordedTurn
from foreman_daemon.hosts.wire import object_in, text_in

NAME = "a Claude Code transcript"
_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation")  # An unused session has nothing else.
_INTERRUPTED = "[Request interrupted by user"
_NO_PROMPT = ("Stop hook feedback:", "<command-name>", "<local-command-", "<bash-")
_NEVER_RAN = ("<tool_use_error>", "The user doesn't want to", "Permission to use", "PreToolUse:")


def recognises(document: Json) -> bool:
    return _is_message(document) or document.get("type") in _BOOKKEEPING


def _is_message(document: Json) -> bool:
    return document.get("type") in ("user", "assistant") and isinstance(document.get("message"), dict)


def runs(recording: Recording) -> Iterator[RecordedRun]:
    if first := next((document for _, document in recording.documents() if _is_message(document)), None):
        yield RecordedRun(
            text_in(first.get("sessionId")), text_in(first.get("cwd")), _Conversation().moments(recording)
        )


class _Conversation:
    def __init__(self) -> None:
        self._turn = RecordedTurn()
        self._calls: dict[str, Call] = {}
        self._background: dict[str, str] = {}  # The command of each call that goes on.
        self._subagents: set[str] = set()  # The call of each that works in the background.

    def moments(self, recording: Recording) -> Iterator[Moment]:
        for line, entry in recording.documents():
            match entry:
                case {"type": "assistant", "message": dict(message)}:
                    yield from self._assistant(entry, message, line)
                case {"type": "user", "message": dict(message)}:
                    yield from self._user(entry, message, line)
                case {"attachment": {"type": "queued_command", "prompt": prompt}}:
                    yield from self._hear(text_in(prompt), line)
        yield from self._turn.ends()

    def _assistant(self, entry: Json, message: Json, line: int) -> Iterator[Moment]:
        """A subagent's calls belong to its parent's work, but its words do not."""
        text = text_in(message.get("content"))
        if entry.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            self._turn.breaks_off()
        elif text and message.get("stop_reason") != "tool_use" and not entry.get("isSidechain"):
            self._turn.says(
                Finish(text, waiting=bool(self._subagents), background=tuple(self._background.values())), line
            )
        for part in _parts(message, "tool_use"):
            call = ADAPTER.call(text_in(part.get("name")), part.get("input"), text_in(part.get("id")))
            self._calls[call.id] = call
            yield self._turn.calls(call, line, text_in(entry.get("cwd")))

    def _user(self, entry: Json, message: Json, line: int) -> Iterator[Moment]:
        results, text = _parts(message, "tool_result"), text_in(message.get("content")).strip()
        for part in results:
            if call := self._calls.pop(text_in(part.get("tool_use_id")), None):
                result = _result(
                    call, text_in(part.get("content")), bool(part.get("is_error")), entry.get("toolUseResult")
                )
                if result.ending is Ending.BACKGROUND and isinstance(call.operation, Shell):
                    self._background[call.id] = call.operation.command
                elif object_in(entry.get("toolUseResult")).get("isAsync"):
                    self._subagents.add(call.id)
                yield Moment(result, line, text_in(entry.get("cwd")))
        if results or entry.get("isSidechain"):
            return
        if text.startswith(_INTERRUPTED):
            self._turn.breaks_off()
        elif entry.get("isMeta") or entry.get("isCompactSummary") or text.startswith(_NO_PROMPT):
            yield from self._turn.ends()
        else:
            yield from self._hear(text, line)

    def _hear(self, text: str, line: int) -> Iterator[Moment]:
        notified = text.startswith(NOTIFICATION)
        self._background = {call: run for call, run in self._background.items() if not (notified and call in text)}
        self._subagents = {call for call in self._subagents if notified and call not in text}
        return self._turn.hears(text, line, Author.AGENT if notified else Author.USER)


def _parts(message: Json, kind: str) -> list[Json]:
    content = message.get("content")
    parts = content if isinstance(content, list) else []
    return [part for part in parts if isinstance(part, dict) and part.get("type") == kind]


def _result(call: Call, text: str, failed: bool, response: Any) -> ToolResult:
    if failed and text.startswith(_NEVER_RAN):
        return ToolResult(call, text, failed=True, ending=Ending.NEVER_RAN)
    if failed:
        return failed_result(call, text)
    if call.tool == DIALOG:
        return ToolResult(call, text, exchanges=exchanges_in(call, object_in(response)))
    if not isinstance(call.operation, Shell):
        return ToolResult(call, text, approves_plan=call.tool == PLAN and is_approval(response or text))
    if not isinstance(response, dict):
        return ToolResult(call, text, 0, cut=len(text) >= STDOUT_LIMIT)
    # A replay opens no file but the one that it was given.
    return shell_result(call, {name: value for name, value in response.items() if name != "persistedOutputPath"})
