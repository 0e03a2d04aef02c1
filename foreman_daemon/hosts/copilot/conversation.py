"""Reads the entries of Copilot CLI's events.jsonl: all of them for a replay, and the last ones for a finish."""

from collections.abc import Iterable, Iterator

from foreman_daemon.client.wrappers import own_words
from foreman_daemon.core.events import Author, Call, Ending, Finish, Json, Prompt, Shell, ToolResult
from foreman_daemon.hosts.copilot.tools import operation_of, result_of, results_in
from foreman_daemon.hosts.transcripts.recording import Moment
from foreman_daemon.hosts.transcripts.turns import RecordedTurn
from foreman_daemon.hosts.wire import object_in, text_in


class Conversation:
    def __init__(self) -> None:
        self._turn = RecordedTurn()
        self._calls: dict[str, Call] = {}
        self._background: dict[str, str] = {}  # The command of each shell that goes on.
        self._remark = ""  # What the agent said with its latest calls.

    def moments(self, entries: Iterable[tuple[int, Json]]) -> Iterator[Moment]:
        """A subagent's calls belong to its parent's work, but its words do not."""
        for line, entry in entries:
            data = object_in(entry.get("data"))
            text, own = text_in(data.get("content")), not (entry.get("agentId") or data.get("parentToolCallId"))
            match entry.get("type"):
                case "user.message" if own:
                    by_host = own_words(text) is None or data.get("source") not in (None, "user")
                    yield from self._turn.hears_back(Prompt(text, Author.AGENT if by_host else Author.USER), line)
                case "system.notification" if own:
                    yield from self._notified(text, line)
                case "assistant.message" if own and data.get("toolRequests"):
                    self._remark = text
                case "assistant.message" if own:
                    self._says(text, line)
                case "session.task_complete" if own:
                    self._says(f"{self._remark}\n\n{text_in(data.get('summary'))}".strip(), line)
                case "tool.execution_start":
                    yield self._call(data, line)
                case "tool.execution_complete" if call := self._calls.pop(text_in(data.get("toolCallId")), None):
                    yield Moment(self._result(call, data), line)
                case "abort" | "session.error" if own:
                    self._turn.breaks_off()
        yield from self._turn.ends()

    def _says(self, text: str, line: int) -> None:
        self._turn.says(Finish(text, background=tuple(self._background.values())), line)

    def _notified(self, text: str, line: int) -> Iterator[Moment]:
        yield from self._turn.ends()
        for late in (results := results_in(text)):
            self._background.pop(late.call_id, None)
        yield Moment(Prompt(text, Author.AGENT, amends=True, results=results), line)

    def _call(self, data: Json, line: int) -> Moment:
        name, given = text_in(data.get("toolName")), data.get("arguments")
        arguments = given if isinstance(given, dict) else {"input": given}
        call = Call(name, operation_of(name, arguments), arguments, text_in(data.get("toolCallId")))
        self._calls[call.id] = call
        return self._turn.calls(call, line)

    def _result(self, call: Call, data: Json) -> ToolResult:
        error = object_in(data.get("error"))
        if error.get("code") in ("denied", "rejected"):
            return ToolResult(call, text_in(error.get("message")), failed=True, ending=Ending.NEVER_RAN)
        text = text_in(object_in(data.get("result")).get("content") or error.get("message"))
        result = result_of(call, text, data.get("success") is False)
        if result.task and isinstance(call.operation, Shell):
            self._background[result.task] = call.operation.command
        for late in result.results:
            self._background.pop(late.call_id, None)
        return result
