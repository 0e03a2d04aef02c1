"""Codex's rollouts.

A recent one records each finished command and patch as an item. An older one has only the model's function calls and
their output, which functions.py reads. Until September 2025 a line was a bare item of the conversation, and the first
releases wrote all items in one JSON document.
"""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from foreman_daemon.core.events import Ending, Finish, Json, ToolResult
from foreman_daemon.hosts.codex.adapter import ADAPTER
from foreman_daemon.hosts.codex.functions import Functions, shell_call
from foreman_daemon.hosts.hook_input import response_text
from foreman_daemon.hosts.transcripts.recording import Moment, RecordedRun, Recording
from foreman_daemon.hosts.transcripts.turns import RecordedTurn
from foreman_daemon.hosts.wire import objects_in, text_in

NAME = "a Codex rollout"
_ITEMS = ("CommandExecution", "FileChange")
_FROM_CODEX = ("<environment_context>", "<user_instructions>", "<user_shell_command>", "<turn_aborted>", "# AGENTS.md")
_CWD = re.compile(r"<environment_context>\s*(?:<cwd>|Current working directory: )([^<\n]+)")


def recognises(document: Json) -> bool:
    wrapped = document.get("type") in ("session_meta", "turn_context", "response_item", "event_msg")
    return wrapped or _is_bare(document) or document.keys() >= {"session", "items"}


def _is_bare(entry: Json) -> bool:
    header = entry.keys() >= {"id", "timestamp", "instructions"} or "record_type" in entry
    return header or entry.get("type") == "function_call" or (entry.get("type") == "message" and "role" in entry)


def _entries(recording: Recording) -> Iterator[tuple[int, Json]]:
    """Each in the wrapper that later releases give it."""
    for line, document in recording.documents():
        whole = "session" in document and "items" in document
        for entry in objects_in([document["session"], *objects_in(document["items"])] if whole else [document]):
            kind = "session_meta" if "id" in entry and "type" not in entry else "response_item"
            yield line, entry if "payload" in entry else {"type": kind, "payload": entry}


def runs(recording: Recording) -> Iterator[RecordedRun]:
    meta: Json = {}
    functions: Functions | None = Functions()
    cwd, has_events = "", False
    for _, entry in _entries(recording):
        match entry:
            case {"type": "session_meta" | "turn_context", "payload": dict(payload)}:
                meta, cwd = meta or payload, cwd or text_in(payload.get("cwd"))
            case {"payload": {"item": {"type": kind}}} if kind in _ITEMS:
                functions, has_events = None, True
                break
            case {"payload": {"type": "user_message"} | {"item": {"type": "UserMessage"}}}:
                has_events = True
            case {"payload": {"role": "user", "content": said}} if not cwd and (named := _CWD.match(text_in(said))):
                cwd = named[1]
    yield RecordedRun(text_in(meta.get("id")), cwd, _moments(recording, functions, has_events))


def _moments(recording: Recording, functions: Functions | None, has_events: bool) -> Iterator[Moment]:
    """Without events to tell what each side said, the conversation does, in which Codex speaks as the user too."""
    turn = RecordedTurn()
    for line, entry in _entries(recording):
        match entry.get("payload"):
            case {"type": "message", "role": "user", "content": said} if not has_events:
                if not text_in(said).lstrip().startswith(_FROM_CODEX):
                    yield from turn.hears(text_in(said), line)
            case {"type": "message", "role": "assistant", "content": said} if not has_events:
                turn.says(Finish(text_in(said)), line)
            case {"type": "user_message", "message": said} | {"item": {"type": "UserMessage", "content": said}}:
                yield from turn.hears(text_in(said), line)
            case {"type": "agent_message", "message": said} | {"item": {"type": "AgentMessage", "content": said}}:
                turn.says(Finish(text_in(said)), line)
            case {"type": "task_complete", "last_agent_message": str(said)}:
                turn.says(Finish(said), line)
                yield from turn.ends()
            case {"item": {"type": "HookPrompt"}}:
                yield from turn.ends()
            case {"type": "turn_aborted" | "task_complete"}:
                turn.breaks_off()
            case {"type": "item_completed", "item": dict(item)} if not functions and (result := _result(item)):
                cwd = unquote(text_in(item.get("cwd")).removeprefix("file://"))
                yield from [turn.calls(result.call, line, cwd), Moment(result, line, cwd)]
            case dict(payload) if functions:
                yield from functions.moments(payload, turn, line)
    yield from turn.ends()


def _result(item: Json) -> ToolResult | None:
    call_id, status = text_in(item.get("id")), item.get("status")
    code = None
    match item:
        case {"type": "CommandExecution", "command": command} if item.get("source") != "user_shell":
            call, output = shell_call(command, call_id), text_in(item.get("aggregated_output"))
            code = item["exit_code"] if isinstance(item.get("exit_code"), int) else None
        case {"type": "FileChange", "changes": dict(changes)}:
            patch = "".join(_section(path, change) for path, change in changes.items())
            call, output = ADAPTER.call("apply_patch", {"command": patch}, call_id), text_in(item.get("stdout"))
        case {"type": "McpToolCall", "server": str(server), "tool": str(tool)}:
            call = ADAPTER.call(f"mcp__{server}__{tool}", item.get("arguments"), call_id)
            output = response_text(item.get("result"))
        case _:
            return None
    ending = Ending.NEVER_RAN if status == "declined" else Ending.RAN
    return ToolResult(call, output, code, status in ("failed", "declined"), ending)


def _section(path: str, change: Any) -> str:
    """One file's change, as the patch that made it."""
    match change:
        case {"type": "add", "content": str(content)}:
            return f"*** Add File: {path}\n" + "".join(f"+{line}\n" for line in content.splitlines())
        case {"type": "update", "unified_diff": str(diff)}:
            move = f"*** Move to: {change['move_path']}\n" if change.get("move_path") else ""
            return f"*** Update File: {path}\n{move}{diff}\n"
        case {"type": "delete"}:
            return f"*** Delete File: {path}\n"
    return ""
