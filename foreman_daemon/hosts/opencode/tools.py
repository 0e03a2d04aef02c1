"""OpenCode's tools and their results."""

from typing import Any

from foreman_daemon.core.events import Call, Edit, Ending, FileChange, Json, Look, Operation, Other, Shell, ToolResult
from foreman_daemon.hosts.dialogs import exchange, questions_in
from foreman_daemon.hosts.patch import read_patch
from foreman_daemon.hosts.wire import object_in, objects_in, shell_in, text_in

_LOOKS = ("glob", "grep", "list", "lsp", "webfetch", "websearch", "codesearch")
_NEVER_RAN = ("The user rejected permission", "The user has specified a rule", "Blocked (", "Halted (")


def call_of(name: str, arguments: Any, call_id: str) -> Call:
    arguments = arguments if isinstance(arguments, dict) else {"input": arguments}
    return Call(name, _operation(name, arguments), arguments, call_id)


def _operation(name: str, arguments: Json) -> Operation:
    match name, arguments:
        case "bash" | "shell", {"command": str(command)}:
            return shell_in(arguments.get("workdir"), command)
        case ("write", {"filePath": str(path), "content": str(content)}) | (
            "edit",
            {"filePath": str(path), "oldString": "", "newString": str(content)},
        ):
            return Edit((FileChange(path, content),))
        case "edit" | "multiedit", {"filePath": str(path)}:
            edits = objects_in(arguments.get("edits")) or [arguments]
            pairs = tuple((text_in(edit.get("oldString")), text_in(edit.get("newString"))) for edit in edits)
            return Edit((FileChange(path, replacements=pairs),))
        case "apply_patch" | "patch", {"patchText": str(patch)}:
            return read_patch(patch) or Other()
        case "read", {"filePath": str(path)}:
            return Look(path)
    return Look() if name in _LOOKS else Other()


def result_of(call: Call, output: str, metadata: Any, error: str | None) -> ToolResult:
    details = object_in(metadata)
    if error is not None:
        ending = Ending.INTERRUPTED if error.startswith("Tool execution aborted") else Ending.RAN
        return ToolResult(call, error, failed=True, ending=Ending.NEVER_RAN if error.startswith(_NEVER_RAN) else ending)
    if call.tool == "question" and isinstance(answers := details.get("answers"), list):
        pairs = zip(questions_in(call.arguments), answers, strict=False)
        return ToolResult(call, output, exchanges=tuple(exchange(q, a) for q, a in pairs if isinstance(a, list)))
    if not isinstance(call.operation, Shell):
        return ToolResult(call, output, approves_plan=call.tool == "plan_exit" and output.startswith("User approved"))
    output, cut = "" if output == "(no output)" else output, bool(details.get("truncated"))
    if isinstance(code := details.get("exit"), int):
        return ToolResult(call, output, code, code != 0, cut=cut)
    stopped = "exit" in details  # It is null after a timeout.
    return ToolResult(call, output, failed=stopped, ending=Ending.INTERRUPTED if stopped else Ending.RAN, cut=cut)
