"""Gemini CLI's events, its tools and their results."""

import re
from collections.abc import Mapping
from dataclasses import replace

from foreman_daemon.core.events import (
    Call,
    Edit,
    End,
    Ending,
    Exchange,
    FileChange,
    Finish,
    Json,
    Look,
    Operation,
    Other,
    Prompt,
    Shell,
    Start,
    ToolCall,
    ToolResult,
    Waiting,
)
from foreman_daemon.core.text import digest
from foreman_daemon.hosts.dialogs import exchange, questions_in
from foreman_daemon.hosts.gemini.paths import file_meant
from foreman_daemon.hosts.hook_adapter import HookAdapter
from foreman_daemon.hosts.hook_input import HookInput, last_entries
from foreman_daemon.hosts.recent import Recent
from foreman_daemon.hosts.wire import object_in, shell_in, text_in

TRANSCRIPT_WINDOW = 512 * 1024
_LOOKS = ("glob", "grep_search", "search_file_content", "list_directory", "read_many_files", "get_internal_docs")
_WEB = ("web_fetch", "google_web_search")
_ATTACHED = "--- Content from referenced files ---"
_CUT = ("Output too large. Showing", "[GEMINI_CLI_WARNING: Output truncated")
# The lines that follow a command's output. Only these are in its last few hundred characters.
_TRAILER = re.compile(
    r"(?:\nExit Code: (?P<code>-?\d{1,9}))?(?P<signal>\nSignal: \w+)?"
    r"(?:\nBackground PIDs: [\d, ]+)?(?:\nProcess Group PGID: \d+)?\Z"
)
_TRAILER_LIMIT = 500


class GeminiAdapter(HookAdapter):
    events = {
        "SessionStart": Start,
        "BeforeAgent": Prompt,
        "BeforeTool": ToolCall,
        "AfterTool": ToolResult,
        "AfterAgent": Finish,
        "SessionEnd": End,
        "Notification": Waiting,
    }
    halts_at = ("BeforeTool", "AfterTool")
    block_replaces_result = echoes_send_backs = True
    hears_before_calls = False

    def __init__(self, client: str) -> None:
        super().__init__(client)
        # Of each session's last `prompt_response`: its length, its digest, and where its new part began.
        self._said: Recent[tuple[int, str, int]] = Recent()

    def operation(self, name: str, arguments: Json) -> Operation:
        match name, arguments:
            case "run_shell_command", {"command": str(command)}:
                return shell_in(arguments.get("dir_path"), command)
            case "write_file", {"file_path": str(path), "content": str(content)}:
                return Edit((FileChange(path, content),))
            case "replace", {"file_path": str(path)}:
                pair = text_in(arguments.get("old_string")), text_in(arguments.get("new_string"))
                return Edit((FileChange(path, replacements=(pair,)) if pair[0] else FileChange(path, pair[1]),))
            case "read_file", {"file_path": str(path)}:
                return Look(path)
        return Look() if name in _LOOKS + _WEB else Other()

    def live_call(self, call: Call, hook: HookInput) -> Call:
        match call.operation:
            case Edit([change]):
                path = file_meant(change.path, hook.cwd, searches=change.content is None)
                return replace(call, operation=Edit((replace(change, path=path),)))
        return call

    def result(self, call: Call, hook: HookInput) -> ToolResult:
        response = object_in(hook.tool_response)
        content = response.get("llmContent")
        return result_of(
            call, text_in([content] if isinstance(content, dict) else content), bool(response.get("error"))
        )

    def prompt(self, text: str, hook: HookInput, variables: Mapping[str, str]) -> Prompt:
        return super().prompt(as_typed(text), hook, variables)

    def finish(self, hook: HookInput) -> Finish:
        """`prompt_response` is all that was said since the user spoke, so also a claim that has been taken back."""
        said = text_in(hook.prompt_response).removeprefix("[no response text]")
        length, earlier, start = self._said.get(hook.session_id, (0, "", 0))
        if digest(said) != earlier:
            start = length + 1 if said[length : length + 1] == "\n" and digest(said[:length]) == earlier else 0
        self._said.keep(hook.session_id, (len(said), digest(said), start))
        entries = last_entries(hook.transcript_path, TRANSCRIPT_WINDOW)
        last = next((entry for entry in reversed(entries) if entry.get("type") == "gemini"), {})
        if (message := text_in(last.get("content")).strip()) and said.rstrip().endswith(message):
            return Finish(message)
        return Finish(said[start:])

    def question(self, hook: HookInput) -> Waiting | None:
        """Its message names only the kind of dialog."""
        details = object_in(hook.details)
        said = ": ".join(filter(None, map(text_in, (details.get("title"), details.get("command")))))
        return Waiting(said or text_in(hook.message)) if hook.notification_type == "ToolPermission" else None

    def denial(self, reason: str) -> Json:
        return {"decision": "deny", "reason": reason}


def as_typed(prompt: str) -> str:
    """Without a hook's context, and the text of the files that `@` attaches: neither is the user speaking."""
    if prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2]
    return prompt.partition(_ATTACHED)[0].partition("<hook_context>")[0].strip()


def result_of(call: Call, content: str, failed: bool) -> ToolResult:
    text = content.removeprefix("<untrusted_context>\n").rsplit("\n</untrusted_context>", 1)[0]
    if call.tool == "ask_user":
        return ToolResult(call, text, failed=failed, exchanges=_exchanges(call, text))
    if call.tool == "exit_plan_mode":  # With nobody to ask, it approves by itself and switches to YOLO.
        approved = text.startswith("Plan approved") and "YOLO" not in text.partition("\n")[0]
        return ToolResult(call, text, failed=failed, approves_plan=approved and not failed)
    if not isinstance(call.operation, Shell):
        return ToolResult(call, text if failed or not isinstance(call.operation, Edit) else "", failed=failed)
    if text.startswith(("Command moved to background", "Command is running in background")):
        return ToolResult(call, text, ending=Ending.BACKGROUND)
    if text.startswith(("Command was cancelled", "Command was automatically cancelled")):
        return ToolResult(call, text, failed=True, ending=Ending.INTERRUPTED)
    trailer = _TRAILER.search(text, max(0, len(text) - _TRAILER_LIMIT))
    assert trailer
    output, cut = text[: trailer.start()].removeprefix("Output: "), any(mark in text for mark in _CUT)
    output = "" if output == "(empty)" else output
    if trailer["signal"]:
        return ToolResult(call, output, failed=True, ending=Ending.INTERRUPTED)
    # There is no line for a status of 0. Without any of the lines, the text may be a model's summary of the output.
    code = (
        int(trailer["code"] or 0)
        if trailer["code"] or (not failed and (trailer[0] or text.startswith("Output: ")))
        else None
    )
    return ToolResult(call, output, code, failed or bool(code), cut=cut)


def _exchanges(call: Call, text: str) -> tuple[Exchange, ...]:
    answers = object_in(object_in(text).get("answers"))
    return tuple(exchange(each, [answers.get(str(index))]) for index, each in enumerate(questions_in(call.arguments)))


ADAPTER = GeminiAdapter("gemini")
