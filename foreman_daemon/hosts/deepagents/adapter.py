"""Deep Agents' tools, most of which go by Claude Code's names, and their results."""

import re

from foreman_daemon.core.events import Call, Edit, Ending, Exchange, FileChange, Json, Operation, Shell, ToolResult
from foreman_daemon.hosts.claude.adapter import ADAPTER as CLAUDE
from foreman_daemon.hosts.claude.adapter import DIALOG, TAIL_LIMIT, failed_result, shell_result
from foreman_daemon.hosts.dialogs import exchange, questions_in
from foreman_daemon.hosts.hook_adapter import HookAdapter
from foreman_daemon.hosts.hook_input import HookInput, read_tail
from foreman_daemon.hosts.wire import json_in, text_in

TIMED_OUT = 124
_STATUS = re.compile(r"Command exited with non-zero status code (-?\d{1,9})")
_UNANSWERED = re.compile(r"\((?:cancelled\)|no answer\)|error: )")
_SAVED = re.compile(r"Tool result too large, .{0,300} at this path: (.*)")


class DeepAgentsAdapter(HookAdapter):
    questions = ("permission_prompt", "agent_needs_input")
    shows_stop_reason = False

    def operation(self, name: str, arguments: Json) -> Operation:
        match name, arguments:
            case "delete", {"file_path": str(path)}:
                return Edit((FileChange(path, deleted=True),))
        return CLAUDE.operation(name, arguments)

    def result(self, call: Call, hook: HookInput) -> ToolResult:
        output = hook.output
        if hook.failed and (status := _STATUS.fullmatch(output)):  # None of a failed command's output comes with it.
            ending = Ending.INTERRUPTED if int(status[1]) == TIMED_OUT else Ending.RAN
            return ToolResult(call, "", int(status[1]), failed=True, ending=ending, cut=True)
        if hook.failed:
            return failed_result(call, output, bool(hook.is_interrupt))
        match call.operation, hook.tool_response:
            case Shell(), {"artifact": {"exit_code": int(code)}}:
                return _command_result(call, output, code)
            case Shell(), {"stdout": _} as response:
                return shell_result(call, response)
        asks = call.tool in ("ask_user", DIALOG)
        return ToolResult(call, output, exchanges=_exchanges(call, output) if asks else ())


def _exchanges(call: Call, text: str) -> tuple[Exchange, ...]:
    """The result repeats each question after `Q:`, with its answer after `A:`. Several picks are a JSON list."""
    found = []
    for question in reversed(questions_in(call.arguments)):
        text, marked, answer = text.rpartition(f"Q: {text_in(question.get('question'))}\nA: ")
        picks = json_in(answer)
        said = [] if not marked or _UNANSWERED.match(answer) else picks if isinstance(picks, list) else [answer]
        found.append(exchange(question, said))
    return tuple(reversed(found))


def _command_result(call: Call, output: str, code: int) -> ToolResult:
    """A long output is saved in a file that is named after the call, and the hook gets a preview."""
    if (saved := _SAVED.match(output)) and saved[1].endswith(f"/{call.id}"):
        output = read_tail(saved[1], TAIL_LIMIT).decode(errors="replace") or output
    # It puts this before each line of stderr, where runners such as unittest write their summary.
    return ToolResult(
        call, output.replace("\n[stderr] ", "\n").removeprefix("[stderr] "), code, code != 0, cut=bool(saved)
    )


ADAPTER = DeepAgentsAdapter("deepagents")
