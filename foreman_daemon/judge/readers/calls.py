"""The identity of a call, and its one-line description."""

import json
from dataclasses import replace

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Call, Edit, Look, Shell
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
