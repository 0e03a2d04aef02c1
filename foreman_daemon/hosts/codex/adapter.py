"""Codex's tools and their results."""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import replace

from foreman_daemon.core.events import (
    Call,
    Exchange,
    Interrupt,
    Json,
    Look,
    Operation,
    Other,
    Prompt,
    Shell,
    ToolResult,
    Waiting,
)
from foreman_daemon.hosts.dialogs import MOST_QUESTIONS, exchange, questions_in
from foreman_daemon.hosts.hook_adapter import HookAdapter
from foreman_daemon.hosts.hook_input import HookInput, last_entries, read_tail
from foreman_daemon.hosts.patch import read_heredoc_patch, read_patch
from foreman_daemon.hosts.wire import json_in, object_in, objects_in, text_in

# The line that we want is among the last, and as long as the command's output. Most are found in the first window.
TRANSCRIPT_WINDOWS = (16 * 1024, 2 * 2**20)
DIALOG = "request_user_input"
_PATCH_STATUS = re.compile(r"Exit code: (-?\d{1,9})\n")
_LATE_REPLY = ("<send_user_message_question_reply>", "</send_user_message_question_reply>")
_CUT = "Warning: truncated output"


class CodexAdapter(HookAdapter):
    events = {
        name: kind for name, kind in HookAdapter.events.items() if name not in ("PostToolUseFailure", "Notification")
    }
    events |= {"Interrupt": Interrupt, "PermissionRequest": Waiting}
    block_replaces_result = True

    def operation(self, name: str, arguments: Json) -> Operation:
        match name, arguments:
            case "Bash", {"command": str(command)}:
                return read_heredoc_patch(command) or Shell(command)
            case "Bash", {"command": list(words)}:
                return Shell(shlex.join(map(str, words)))
            case "apply_patch", {"command": str(patch)} | {"input": str(patch)}:
                return read_patch(patch) or Other()
            case "view_image", {"path": str(path)}:
                return Look(path)
        return Other()

    def result(self, call: Call, hook: HookInput) -> ToolResult:
        output = hook.output
        if call.tool == DIALOG:
            return ToolResult(call, output, exchanges=exchanges_in(call, object_in(hook.tool_response)))
        if not isinstance(call.operation, Shell):
            status = _PATCH_STATUS.match(output) if call.tool == "apply_patch" else None
            mcp_error = isinstance(hook.tool_response, dict) and bool(hook.tool_response.get("isError"))
            return ToolResult(call, output, failed=mcp_error or bool(status and int(status[1])))
        # The hook is told no exit code, and of a command that was polled, only the last chunk of output.
        cut, execution = output.startswith(_CUT), _execution(hook.transcript_path, call.id)
        if isinstance(whole := execution.get("aggregated_output"), str) and len(whole) > len(output):
            output = whole
        code = execution["exit_code"] if isinstance(execution.get("exit_code"), int) else None
        return ToolResult(call, output, code, failed=bool(code), cut=cut)

    def question(self, hook: HookInput) -> Waiting | None:
        """The hook also runs where a model reviews the request in the user's place. Only the transcript says so."""
        entries = last_entries(hook.transcript_path, TRANSCRIPT_WINDOWS[-1])
        turn = next((each for each in reversed(entries) if each.get("type") == "turn_context"), {})
        if object_in(turn.get("payload")).get("approvals_reviewer") not in (None, "user"):
            return None
        return Waiting("Codex needs your permission", self.call(hook.tool_name or "", hook.tool_input))

    def prompt(self, text: str, hook: HookInput, variables: Mapping[str, str]) -> Prompt:
        """The answer to a dialog that did not hold the agent up comes as a prompt, which quotes the agent."""
        before, opened, rest = text.partition(_LATE_REPLY[0])
        is_quoted = "<" in before  # Another agent's message may hold one.
        replies = json_in(rest.rpartition(_LATE_REPLY[1])[0]) if opened and not is_quoted else None
        found = objects_in(replies if isinstance(replies, list) else [replies])[:MOST_QUESTIONS]
        if not (exchanges := tuple(exchange(reply, [reply.get("answer")]) for reply in found)):
            return super().prompt(text, hook, variables)
        said = super().prompt("\n".join(each.reply for each in exchanges), hook, variables)
        return replace(said, amends=True, exchanges=exchanges)


def exchanges_in(call: Call, response: Json) -> tuple[Exchange, ...]:
    def answers(question: Json) -> list[str]:
        given = object_in(object_in(response.get("answers")).get(text_in(question.get("id")))).get("answers")
        return [text_in(each).removeprefix("user_note: ") for each in given] if isinstance(given, list) else []

    return tuple(exchange(question, answers(question)) for question in questions_in(call.arguments))


def _execution(transcript: str | None, call_id: str) -> Json:
    """The transcript's record of a finished command. The format is private, so anything unexpected gives `{}`."""
    if not (transcript and call_id):
        return {}
    quoted = json.dumps(call_id).encode()
    for window in TRANSCRIPT_WINDOWS:
        tail = read_tail(transcript, window)
        end = len(tail)
        while (found := tail.rfind(quoted, 0, end)) >= 0:
            end = tail.rfind(b"\n", 0, found) + 1
            if execution := _execution_in(tail[end:].partition(b"\n")[0], call_id):
                return execution
        if len(tail) < window:
            break
    return {}


def _execution_in(line: bytes, call_id: str) -> Json:
    try:
        item: Json = json.loads(line)["payload"]["item"]
        return item if (item["type"], item["id"]) == ("CommandExecution", call_id) else {}
    except (ValueError, KeyError, TypeError, RecursionError):
        return {}


ADAPTER = CodexAdapter("codex")
