"""The function calls in a rollout that records no commands as items: an older one, or one of the `exec` tool."""

import re
from collections.abc import Iterator
from typing import Any

from foreman_daemon.core.events import Call, Edit, Ending, Json, Shell, ToolResult
from foreman_daemon.hosts.codex.adapter import ADAPTER, DIALOG, exchanges_in
from foreman_daemon.hosts.codex.scripts import ScriptedCall, calls_in
from foreman_daemon.hosts.hook_input import response_text
from foreman_daemon.hosts.transcripts.recording import Moment
from foreman_daemon.hosts.transcripts.turns import RecordedTurn
from foreman_daemon.hosts.wire import object_in, text_in

_SHELLS = ("shell", "shell_command", "exec_command", "container.exec")
_EXITED = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,9})$", re.MULTILINE)
_NEVER_RAN = re.compile(r"(?:exec command|patch) rejected|aborted$|failed to parse function arguments|execution error")
_STOPPED = re.compile(r"(?:failed in sandbox .{0,200})?command timed out|aborted by user", re.DOTALL)
_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_CELL = re.compile(r"Script running with cell ID (\S+)")
_LATEST = "latest"


def shell_call(command: Any, call_id: str) -> Call:
    """Without the shell that Codex puts around the model's command."""
    match command:
        case ["apply_patch", str(patch)]:
            return ADAPTER.call("apply_patch", {"command": patch}, call_id)
        case [str(shell), "-c" | "-lc", str(script)] if shell.endswith("sh"):
            command = script
    return ADAPTER.call("Bash", {"command": command}, call_id)


class Functions:
    def __init__(self) -> None:
        # By call, and by process while the model polls one: the call, its folder and its output so far.
        self._open: dict[str, tuple[Call, str, list[str]]] = {}
        self._scripted: set[str] = set()  # A script prints what it likes, so its commands may end unnoticed.

    def moments(self, payload: Json, turn: RecordedTurn, line: int) -> Iterator[Moment]:
        match payload:
            case {"type": "function_call" | "custom_tool_call", "name": str(name), "call_id": str(call_id)}:
                arguments = object_in(payload.get("arguments")) or {"input": payload.get("input")}
                if name == "exec" and (inner := _as_one(calls_in(text_in(arguments.get("input"))))):
                    name, arguments = inner
                    self._scripted.add(call_id)
                if name == "wait" and "cell_id" in arguments:
                    self._scripted.add(call_id)
                    self._poll(call_id, f"cell {arguments['cell_id']}")
                elif name == "write_stdin":
                    self._poll(call_id, str(arguments.get("session_id")))
                else:
                    command, cwd = arguments.get("cmd", arguments.get("command")), text_in(arguments.get("workdir"))
                    call = shell_call(command, call_id) if name in _SHELLS else ADAPTER.call(name, arguments, call_id)
                    self._open[call_id] = call, cwd, []
                    yield turn.calls(call, line, cwd)
            case {"type": "local_shell_call", "action": dict(action)}:
                call_id, cwd = (
                    text_in(payload.get("call_id") or payload.get("id")),
                    text_in(action.get("working_directory")),
                )
                call = shell_call(action.get("command"), call_id)
                self._open[call_id] = call, cwd, []
                yield turn.calls(call, line, cwd)
            case {"type": str(kind), "call_id": str(call_id)} if kind.endswith("_call_output"):
                if call_id in self._open:
                    read = self._scripts_result if call_id in self._scripted else self._result
                    yield from read(call_id, response_text(payload.get("output")), line)

    def _poll(self, call_id: str, process: str) -> None:
        """A process that a script never named is the latest that one has started."""
        if call_id not in self._scripted:
            polled = self._open.pop(process, None)
        elif polled := self._open.get(process) or self._open.get(_LATEST):
            self._open[process] = polled
        if polled:
            self._open[call_id] = polled

    def _scripts_result(self, call_id: str, text: str, line: int) -> Iterator[Moment]:
        """Each new piece of output gives a result, with all the pieces before it."""
        call, cwd, chunks = opened = self._open.pop(call_id)
        head, marked, output = text.partition("\nOutput:\n")
        printed = object_in(output)
        code = printed["exit_code"] if isinstance(printed.get("exit_code"), int) and "output" in printed else None
        output = text_in(printed["output"]) if "output" in printed else output if marked else text
        is_first, cell = not chunks, _CELL.match(head)
        if isinstance(call.operation, Shell):
            self._open[_LATEST] = opened
        if cell:
            self._open[f"cell {cell[1]}"] = opened
        if output.strip() or code is not None or (is_first and not cell):
            chunks.append(output)
            failed = bool(code) or head.startswith("Script failed")
            yield Moment(ToolResult(call, "".join(chunks), code, failed), line, cwd)

    def _result(self, call_id: str, text: str, line: int) -> Iterator[Moment]:
        call, cwd, chunks = opened = self._open.pop(call_id)
        head, marked, output = text.partition("\nOutput:\n")
        match object_in(text):
            case {"output": str(output), "metadata": {"exit_code": int(status)}}:
                code: int | None = status
            case _:
                exited = _EXITED.search(head)
                code, output = int(exited[1]) if exited else None, output if marked else text
        chunks.append(output)
        if running := _RUNNING.search(head):
            self._open[running[1]] = opened
            if len(chunks) == 1:
                yield Moment(ToolResult(call, output, ending=Ending.BACKGROUND), line, cwd)
        elif call.tool == DIALOG:
            yield Moment(ToolResult(call, text, exchanges=exchanges_in(call, object_in(text))), line, cwd)
        elif ending := _cut_short(call, output, code):
            yield Moment(ToolResult(call, "".join(chunks), failed=True, ending=ending), line, cwd)
        else:
            yield Moment(ToolResult(call, "".join(chunks), code, failed=bool(code)), line, cwd)


def _as_one(calls: list[ScriptedCall] | None) -> ScriptedCall | None:
    """Commands that run side by side print together, as the lines of one shell script would."""
    if not calls or len(calls) == 1:
        return calls[0] if calls else None
    folders = {text_in(each.arguments.get("workdir")) for each in calls}
    if len(folders) > 1 or any(each.name not in _SHELLS for each in calls):
        return None
    script = "\n".join(f"({text_in(each.arguments.get('cmd'))}\n)" for each in calls)
    return ScriptedCall(calls[0].name, {"cmd": script, "workdir": folders.pop()})


def _cut_short(call: Call, output: str, code: int | None) -> Ending | None:
    """Codex then gives a sentence of its own in place of the output."""
    if code != 0 and _STOPPED.match(output):
        return Ending.INTERRUPTED
    refused = isinstance(call.operation, Edit) and code is None and not output.startswith(("Success", "Done"))
    return Ending.NEVER_RAN if refused or (code != 0 and _NEVER_RAN.match(output)) else None
