"""The identity of a call, and its one-line description."""

import json
from collections.abc import Sequence
from dataclasses import replace

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Call, Edit, Ending, Look, Shell, ToolResult
from foreman_daemon.core.script import Command
from foreman_daemon.core.text import clip, digest, excerpt


def fingerprint(call: Call, cwd: str) -> str:
    """The same for two calls that do the same thing, whatever description or timeout the agent gave them."""
    match call.operation:
        case Shell(command):
            return digest(cwd, command.strip())
        case Edit(changes):
            # A path with a leading `@` has two spellings before the call, and one after it.
            bare = dict.fromkeys(replace(each, path=each.path.lstrip("@")) for each in changes)
            return digest(cwd, repr(tuple(bare)))
        case _:
            return digest(cwd, call.tool, json.dumps(dict(call.arguments), sort_keys=True))


def describe(call: Call, limit: int = 200) -> str:
    """The command, or the tool with its paths or arguments. Redacted."""
    match call.operation:
        case Shell(command):
            text = command.strip()
        case Edit(changes):
            text = f"{call.tool} {', '.join(change.path for change in changes)}"
        case Look(path) if path:
            text = f"{call.tool} {path}"
        case _:
            text = f"{call.tool} {json.dumps(dict(call.arguments), ensure_ascii=False)}"
    return excerpt(text, limit)


def call_key(view: View) -> str:
    """The same for a call and its result. Without the directory, which in some hosts has moved in between."""
    assert view.call
    return digest(view.call.id or fingerprint(view.call, ""))[:8]


def spelling(command: Command) -> str:
    return clip(" ".join(command.argv[:200]), 8000)


def described(view: View) -> str:
    """The event's call, on one short line."""
    return " ".join(describe(view.call, 160).split()) if view.call else ""


def status_of(result: ToolResult) -> int | None:
    if result.ending is not Ending.RAN:
        return None
    return 1 if result.exit_code is None and result.failed else result.exit_code


def owns_status(command: Command, commands: Sequence[Command]) -> bool:
    last = next((each for each in reversed(commands) if each.program not in ("cd", "set", "")), None)
    return command is last and not (command.piped or command.background)


def own_status(result: ToolResult, command: Command, commands: Sequence[Command]) -> int | None:
    """None where a pipe or a later command hides it. If a chain of `&&` has succeeded, each of its links has."""
    if owns_status(command, commands):
        return status_of(result)
    return 0 if command.in_final_chain and status_of(result) == 0 else None
