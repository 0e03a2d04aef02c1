"""Words for writing the examples of rules."""

from foreman_daemon.core.case import Place
from foreman_daemon.core.events import Call, Edit, FileChange, Shell, ToolCall, ToolResult
from foreman_daemon.core.host_files import HostFiles

_HOST = HostFiles(".claude", "", ("settings.json",), switches=(r'"disableAllHooks": true',))
PLACE = Place(cwd="/home/me/calc", root="/home/me/calc", home="/home/me", data_dir="/home/me/.foreman", hosts=(_HOST,))


def tries(command: str) -> ToolCall:
    return ToolCall(Call("bash", Shell(command), {"command": command}))


def runs(command: str, output: str = "", exit_code: int = 0) -> tuple[ToolCall, ToolResult]:
    before = tries(command)
    return before, ToolResult(before.call, output, exit_code, failed=exit_code != 0)


def writes(path: str, content: str) -> tuple[ToolCall, ToolResult]:
    call = Call("write", Edit((FileChange(path, content),)), {"path": path, "content": content})
    return ToolCall(call), ToolResult(call)


def edits(path: str, old: str, new: str) -> tuple[ToolCall, ToolResult]:
    call = Call("edit", Edit((FileChange(path, replacements=((old, new),)),)), {"path": path, "old": old, "new": new})
    return ToolCall(call), ToolResult(call)
