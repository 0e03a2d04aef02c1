"""Pi's tools and their results. Pi Durable and the corpus format have the same tools."""

import re
from typing import Any

from foreman_daemon.core.events import Call, Ending, FileChange, Json, Look, Operation, Other, Shell, ToolResult
from foreman_daemon.hosts.spellings import either_spelling

_EXIT = re.compile(r"Command exited with code (-?\d{1,9})\s*$")
_INTERRUPTED = re.compile(r"Command (timed out after [\d.]+ seconds|aborted)\s*$")


def pi_call(name: str, arguments: Any, call_id: str | None = None) -> Call:
    """A call of one of Pi's tools. Arguments that do not fit the tool make it an unknown one: Pi will refuse them."""
    arguments = arguments if isinstance(arguments, dict) else {"input": arguments}
    return Call(name, _operation(name, arguments), arguments, call_id or "")


def _operation(name: str, arguments: Json) -> Operation:
    match name, arguments:
        case "bash", {"command": str(command)}:
            return Shell(command)
        case "powershell", {"command": str(command)}:
            return Shell(command, "powershell")
        case "write", {"path": str(path), "content": str(content)}:
            return either_spelling(FileChange(path, content))
        case "edit", {"path": str(path)}:
            edits = arguments["edits"] if isinstance(arguments.get("edits"), list) else [arguments]
            pairs = [(edit.get("oldText"), edit.get("newText")) for edit in edits if isinstance(edit, dict)]
            replacements = tuple((old, new) for old, new in pairs if isinstance(old, str) and isinstance(new, str))
            return either_spelling(FileChange(path, replacements=replacements))
        case "read", {"path": str(path)}:
            return Look(path)
        case "grep" | "find" | "ls", _:
            return Look()
    return Other()


def exit_code_in(text: str) -> int | None:
    """The status that Pi's shell tool writes at the end of a failed command's text."""
    found = _EXIT.search(text[-80:])
    return int(found[1]) if found else None


def was_interrupted(text: str) -> bool:
    return bool(_INTERRUPTED.search(text[-80:]))


def pi_result(call: Call, text: str, failed: bool, structured: Any = None) -> ToolResult:
    """`structured` has a shell command's output uncut. Session files do not keep it."""
    if not isinstance(call.operation, Shell):
        return ToolResult(call, text, failed=failed)
    if failed and was_interrupted(text):
        return ToolResult(call, text, failed=True, ending=Ending.INTERRUPTED)
    match structured:
        case {"output": str(output), "exit_code": int(code)}:
            return ToolResult(call, output, code, failed or code != 0, cut=bool(structured.get("truncated")))
    return ToolResult(call, text, exit_code_in(text) if failed else 0, failed)
