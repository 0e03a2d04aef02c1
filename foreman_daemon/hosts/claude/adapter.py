"""Claude Code's tools and their results."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import (
    Author,
    Call,
    Died,
    Edit,
    Ending,
    Envelope,
    Exchange,
    FileChange,
    Finish,
    Interrupt,
    Json,
    Look,
    Operation,
    Other,
    Prompt,
    Shell,
    ToolResult,
)
from foreman_daemon.hosts.claude.commands import project_folders, template_of
from foreman_daemon.hosts.claude.notifications import NOTIFICATION, late_results
from foreman_daemon.hosts.claude.worktrees import removal_of
from foreman_daemon.hosts.dialogs import exchange, questions_in
from foreman_daemon.hosts.hook_adapter import HookAdapter
from foreman_daemon.hosts.hook_input import HookInput, read_tail
from foreman_daemon.hosts.wire import object_in, objects_in, text_in

STDOUT_LIMIT = 30_000  # Claude Code keeps this many characters, from the start.
TAIL_LIMIT = 64 * 1024
DIALOG = "AskUserQuestion"
PLAN = "ExitPlanMode"
SCHEDULE_LIMIT = 2**20
# Cursor and VS Code run the hooks in Claude Code's settings too. Claude Code sends none of these keys.
_FOREIGN = {"cursor_version", "conversation_id", "hookEventName", "sessionId", "toolName"}
_LONG_COMMAND = re.compile(r"^([^`\n]{1,80}`[^`]{44})[^`]{8,}`")
_STATUS = re.compile(r"Exit code (-?\d{1,9})(?:\n|$)")
_CUT = re.compile(r"\[\d{1,12} (?:characters|lines) truncated\]")


class ClaudeAdapter(HookAdapter):
    events = {**HookAdapter.events, "Interrupt": Interrupt, "StopFailure": Died}
    halts_at = ("PreToolUse", "PostToolUse")

    def parse(self, document: Json, variables: Mapping[str, str]) -> Envelope | None:
        if _FOREIGN.isdisjoint(document):
            return super().parse(document, variables)
        try:
            envelope = super().parse(document, variables)
        except Invalid:
            return None
        # Their finishes come without the message, so an honest report would be sent back too.
        return None if envelope is None or isinstance(envelope.event, Finish) else envelope

    def live_call(self, call: Call, hook: HookInput) -> Call:
        match call.tool, call.arguments:
            case "ExitWorktree", {"action": "remove", "discard_changes": discards} if discards:
                call = replace(call, operation=removal_of(hook.cwd))
        return replace(call, alone=True)

    def denial(self, reason: str) -> Json:
        """The screen shows 170 characters of it, below the command. What would be lost must be among them."""
        return super().denial(_LONG_COMMAND.sub(r"\1...`", reason))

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
                return Edit((FileChange(path, replacements=(("", text_in(arguments.get("new_source"))),)),))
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
            case Other(), dict(response) if call.tool == DIALOG:
                return ToolResult(call, hook.output, exchanges=exchanges_in(call, response))
            case Other(), response if call.tool == PLAN:
                return ToolResult(call, hook.output, approves_plan=is_approval(response))
            case Edit(), _:
                return ToolResult(call)  # The response repeats the whole file.
        return ToolResult(call, hook.output)

    def prompt(self, text: str, hook: HookInput, variables: Mapping[str, str]) -> Prompt:
        prompt = super().prompt(text, hook, variables)
        if text.lstrip().startswith(NOTIFICATION):
            return replace(prompt, results=late_results(text))
        if _is_saved_schedule(text, hook.cwd):
            return replace(prompt, author=Author.AGENT, amends=True)
        return replace(prompt, template=template_of(text, hook.cwd, variables))


def _is_saved_schedule(text: str, cwd: str) -> bool:
    """A durable one fires in a later session, which has not seen it made."""
    saved = (read_tail(f"{folder}/scheduled_tasks.json", SCHEDULE_LIMIT) for folder in project_folders(cwd))
    tasks = (task for file in saved for task in objects_in(object_in(file.decode(errors="replace")).get("tasks")))
    return any(text_in(task.get("prompt")).split() == text.split() for task in tasks)


def is_approval(response: Any) -> bool:
    """A plan that the user rejects does not report back. That of a subagent or a teammate is not put to them."""
    if isinstance(response, str):
        return response.startswith("User has approved")
    return isinstance(response, dict) and not (response.get("isAgent") or response.get("awaitingLeaderApproval"))


def exchanges_in(call: Call, response: Json) -> tuple[Exchange, ...]:
    def answers(question: str) -> list[Any]:
        note = object_in(object_in(response.get("annotations")).get(question))
        if response.get("afkTimeoutMs") or note.get("unanswered"):
            return []  # Nobody chose, whatever `answers` holds.
        return [object_in(response.get("answers")).get(question), note.get("notes"), response.get("response")]

    return tuple(exchange(each, answers(text_in(each.get("question")))) for each in questions_in(call.arguments))


def _edit(path: str, edits: list[Any]) -> Edit:
    pairs = [
        (text_in(edit.get("old_string")), text_in(edit.get("new_string"))) for edit in edits if isinstance(edit, dict)
    ]
    return Edit((FileChange(path, replacements=tuple(pairs)),))


def failed_result(call: Call, error: str, interrupted: bool = False) -> ToolResult:
    """A non-zero exit comes only this way, and the end of a long output is nowhere to be had."""
    status = _STATUS.match(error) if isinstance(call.operation, Shell) else None
    output, code = (error[status.end() :], int(status[1])) if status else (error, None)
    ending = Ending.INTERRUPTED if interrupted or output.startswith("Command timed out") else Ending.RAN
    return ToolResult(call, output, code, failed=True, ending=ending, cut=bool(_CUT.search(output)))


def shell_result(call: Call, response: Json) -> ToolResult:
    stdout = text_in(response.get("stdout"))
    output = "\n".join(filter(None, [stdout, text_in(response.get("stderr"))]))
    if response.get("backgroundTaskId") or call.tool == "Monitor":  # A command that timed out runs on there, too.
        return ToolResult(call, output, ending=Ending.BACKGROUND)
    if response.get("interrupted"):
        return ToolResult(call, output, failed=True, ending=Ending.INTERRUPTED)
    code = None if response.get("returnCodeInterpretation") else 0  # Such as grep's 1, which it counts as success.
    persisted = text_in(response.get("persistedOutputPath"))
    if not (tail := read_tail(persisted, TAIL_LIMIT) if persisted else b""):
        return ToolResult(call, output, code, cut=bool(persisted) or len(stdout) >= STDOUT_LIMIT)
    text = tail.decode(errors="replace")
    if len(tail) < TAIL_LIMIT:
        return ToolResult(call, text, code)
    return ToolResult(call, f"{stdout}\n{text}", code, cut=True)


ADAPTER = ClaudeAdapter("claude")
