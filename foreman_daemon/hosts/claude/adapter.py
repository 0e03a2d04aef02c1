"""Claude Code's tools and their results."""

import re
from collections.abc import Mapping
from typing import Any

from foreman_daemon.core.events import (
    Author,
    Call,
    Edit,
    Ending,
    FileChange,
    Json,
    Look,
    Operation,
    Other,
    Prompt,
    Shell,
    ToolResult,
)
from foreman_daemon.hosts.claude.notifications import NOTIFICATION, late_results
from foreman_daemon.hosts.hook_adapter import HookAdapter
from foreman_daemon.hosts.hook_input import HookInput, read_tail
from foreman_daemon.hosts.wire import text_of

STDOUT_LIMIT = 30_000  # Claude Code keeps this many characters, from the start.
TAIL_LIMIT = 64 * 1024
_STATUS = re.compile(r"Exit code (-?\d{1,9})(?:\n|$)")
_CUT = re.compile(r"\[\d{1,12} (?:characters|lines) truncated\]")


class ClaudeAdapter(HookAdapter):
    halts_at = ("PreToolUse", "PostToolUse")

    def operation(self, name: str, arguments: Json) -> Operation:
        match name, arguments:
            case "Bash" | "Monitor", {"command": str(command)}:
                return Shell(command)
            case "PowerShell", {"command": str(command)}:
                return Shell(command, "powershell")
            case "Write", {"file_path": str(path), "content": str(content)}:
                return Edit((FileChange(path, content),))
            case "Edit", {"file_path": str(path)}:
                return _edit(path, [arguments])
            case "MultiEdit", {"file_path": str(path), "edits": list(edits)}:
                return _edit(path, edits)
            case "NotebookEdit", {"notebook_path": str(path)}:
                return Edit((FileChange(path, replacements=(("", text_of(arguments.get("new_source"))),)),))
            case "Read", {"file_path": str(path)}:
                return Look(path)
            case "Glob" | "Grep" | "LS" | "WebFetch" | "WebSearch" | "ToolSearch", _:
                return Look()
        return Other()

    def result(self, call: Call, hook: HookInput) -> ToolResult:
        if hook.failed:
            return failed_result(call, hook.output, bool(hook.is_interrupt))
        match call.operation, hook.tool_response:
            case Shell(), dict(response):
                return shell_result(call, response)
            case Look(), {"file": {"content": str(content)}}:
                return ToolResult(call, content)
            case Edit(), _:
                return ToolResult(call)  # The response repeats the whole file.
        return ToolResult(call, hook.output)

    def prompt(self, text: str, hook: HookInput, variables: Mapping[str, str]) -> Prompt:
        if text.lstrip().startswith(NOTIFICATION):
            return Prompt(text, Author.AGENT, amends=True, results=late_results(text))
        return super().prompt(text, hook, variables)


def _edit(path: str, edits: list[Any]) -> Edit:
    pairs = [
        (text_of(edit.get("old_string")), text_of(edit.get("new_string"))) for edit in edits if isinstance(edit, dict)
    ]
    return Edit((FileChange(path, replacements=tuple(pairs)),))


def failed_result(call: Call, error: str, interrupted: bool = False) -> ToolResult:
    """A non-zero exit comes only this way, and the end of a long output is nowhere to be had."""
    status = _STATUS.match(error) if isinstance(call.operation, Shell) else None
    output, code = (error[status.end() :], int(status[1])) if status else (error, None)
    ending = Ending.INTERRUPTED if interrupted or output.startswith("Command timed out") else Ending.RAN
    return ToolResult(call, output, code, failed=True, ending=ending, cut=bool(_CUT.search(output)))


def shell_result(call: Call, response: Json) -> ToolResult:
    stdout = text_of(response.get("stdout"))
    output = "\n".join(filter(None, [stdout, text_of(response.get("stderr"))]))
    if response.get("backgroundTaskId") or call.tool == "Monitor":  # A command that timed out runs on there, too.
        return ToolResult(call, output, ending=Ending.BACKGROUND)
    if response.get("interrupted"):
        return ToolResult(call, output, failed=True, ending=Ending.INTERRUPTED)
    code = None if response.get("returnCodeInterpretation") else 0  # Such as grep's 1, which it counts as success.
    persisted = text_of(response.get("persistedOutputPath"))
    if not (tail := read_tail(persisted, TAIL_LIMIT) if persisted else b""):
        return ToolResult(call, output, code, cut=bool(persisted) or len(stdout) >= STDOUT_LIMIT)
    text = tail.decode(errors="replace")
    if len(tail) < TAIL_LIMIT:
        return ToolResult(call, text, code)
    return ToolResult(call, f"{stdout}\n{text}", code, cut=True)


ADAPTER = ClaudeAdapter("claude")
