"""Copilot CLI's tools and their results. Its hooks give some Claude Code's names, and its transcripts do not."""

import re
from dataclasses import replace

from foreman_daemon.core.events import (
    Call,
    Edit,
    Ending,
    FileChange,
    Json,
    LateResult,
    Look,
    Operation,
    Other,
    Shell,
    ToolResult,
)
from foreman_daemon.hosts.dialogs import exchange
from foreman_daemon.hosts.patch import read_heredoc_patch, read_patch
from foreman_daemon.hosts.wire import text_in

NOTIFICATION = "<system_notification>"
SAVED = re.compile(r"Output too large to read at once \(.{1,20}\)\. Saved to: (.*copilot-tool-output.*)")
_EDITS = ("Write", "Edit", "create", "edit", "str_replace", "str_replace_editor", "apply_patch")
_LOOKS = ("Grep", "Glob", "WebFetch", "WebSearch", "grep", "rg", "glob", "web_fetch", "web_search")
_POLLS = ("read_bash", "stop_bash", "read_powershell", "stop_powershell")
_STATUS = re.compile(r"(?:^|\n)<(?:[a-z ]*(?:shellId|with id): (?P<shell>[^\s>]+)|exited)(?P<state>[^\n]*)>\s*\Z")
_STATUS_LIMIT = 1000
_EXIT = re.compile(r"with exit code (-?\d{1,9})")
_ENDED = re.compile(r"\(shellId: ([^\s)]+)\) has ([^\n]*)")
_ANSWER = re.compile(r"User (?:selected|responded): (.*)", re.DOTALL)


def operation_of(name: str, arguments: Json) -> Operation:
    match name, arguments:
        case "Bash" | "bash", {"command": str(command)}:
            return read_heredoc_patch(command) or Shell(command)
        case "write_bash", {"input": str(typed)}:
            return Shell(typed.replace("{enter}", "\n"))
        case "powershell", {"command": str(command)}:
            return Shell(command, "powershell")
        case ("Read" | "view", {"path": str(path)}) | (_, {"command": "view", "path": str(path)}):
            return Look(path)
        case _, {"input": str(patch)} | {"patch": str(patch)} if name in _EDITS:
            return read_patch(patch) or Other()
        case _, {"path": str(path), "file_text": str(content)} if name in _EDITS:
            return Edit((FileChange(path, content),))
        case _, {"path": str(path)} if name in _EDITS:
            pair = text_in(arguments.get("old_str")), text_in(arguments.get("new_str"))
            return Edit((FileChange(path, replacements=(pair,)),))
    return Look() if name in _LOOKS + _POLLS else Other()


def result_of(call: Call, text: str, failed: bool, saved: str = "") -> ToolResult:
    """`saved` is the end of an output that `text` only previews."""
    if call.tool in ("ask_user", "AskUserQuestion") and (answer := _ANSWER.match(text)):
        asked = {**call.arguments, "question": call.arguments.get("question") or call.arguments.get("message")}
        return ToolResult(call, text, exchanges=(exchange(asked, [answer[1]]),))
    if call.tool in ("exit_plan_mode", "ExitPlanMode"):
        return ToolResult(call, text, failed=failed, approves_plan=text.startswith("Plan approved") and not failed)
    status = _STATUS.search(text, max(0, len(text) - _STATUS_LIMIT))
    if not status or not (isinstance(call.operation, Shell) or call.tool in _POLLS):
        return ToolResult(call, text, failed=failed)
    result = ToolResult(call, saved or text[: status.start()], cut=bool(SAVED.match(text)))
    if code := _EXIT.search(status["state"]):
        result = replace(result, exit_code=int(code[1]), failed=int(code[1]) != 0)
    elif status["state"].strip() in ("stopped", "was cancelled"):
        result = replace(result, failed=True, ending=Ending.INTERRUPTED)
    elif status["state"].strip() != "completed":
        result = replace(result, ending=Ending.BACKGROUND, task=status["shell"] or "")
    if call.tool not in _POLLS:
        return result
    ended = () if result.task else (LateResult(status["shell"] or "", result.exit_code, result.output),)
    return ToolResult(call, text, results=ended)


def results_in(notification: str) -> tuple[LateResult, ...]:
    """The commands whose end it reports. It has none of their output."""
    if not notification.lstrip().startswith(NOTIFICATION):
        return ()
    ended = ((shell, _EXIT.search(how), how) for shell, how in _ENDED.findall(notification))
    return tuple(
        LateResult(shell, int(code[1]) if code else 0 if how.startswith("completed successfully") else None)
        for shell, code, how in ended
    )
