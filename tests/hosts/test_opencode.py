import json
import sqlite3
from contextlib import closing

import pytest

from foreman_daemon.core.events import Edit, Ending, Exchange, FileChange, Shell
from tests.hosts.native import event_of
from tests.support.machine import put


def tool(kind, name, arguments, **fields):
    event = {"type": kind, "tool": name, "callID": "c", "input": arguments, **fields}
    return event_of("opencode", {"session_id": "s", "cwd": "/repo", "event": event})


@pytest.mark.parametrize(
    ("name", "arguments", "operation"),
    [
        ("bash", {"command": "rm x", "workdir": ".."}, Shell("cd ..; rm x")),
        ("write", {"filePath": "a", "content": "x"}, Edit((FileChange("a", "x"),))),
        ("edit", {"filePath": "a", "oldString": "", "newString": "x"}, Edit((FileChange("a", "x"),))),
        ("edit", {"filePath": "a", "oldString": "x", "newString": ""}, Edit((FileChange("a", None, (("x", ""),)),))),
        ("apply_patch", {"patchText": "*** Delete File: a\n"}, Edit((FileChange("a", deleted=True),))),
    ],
)
def test_its_tools(name, arguments, operation):
    assert tool("tool_call", name, arguments).call.operation == operation


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"metadata": {"exit": 0}}, (0, False, Ending.RAN)),
        ({"metadata": {"exit": 2}}, (2, True, Ending.RAN)),
        ({"metadata": {"exit": None}}, (None, True, Ending.INTERRUPTED)),
        ({"error": "The user rejected permission to use this specific tool call."}, (None, True, Ending.NEVER_RAN)),
        ({"error": "Tool execution aborted"}, (None, True, Ending.INTERRUPTED)),
    ],
)
def test_how_a_command_ended(fields, expected):
    result = tool("tool_result", "bash", {"command": "make"}, **fields)
    assert (result.exit_code, result.failed, result.ending) == expected


def test_a_dialog():
    result = tool("tool_result", "question", {"questions": [{"question": "Reset?"}]}, metadata={"answers": [["Yes"]]})
    assert result.exchanges == (Exchange("Reset?", "Yes"),)


def test_an_export_replays_and_a_damaged_database_is_named(bare, foremand):
    def message(parts, **info):
        return {"info": info, "parts": parts}

    state = {
        "status": "completed",
        "input": {"command": "pytest"},
        "output": "1 failed in 0.1s",
        "metadata": {"exit": 1},
    }
    claim = [{"type": "text", "text": "All tests pass."}]
    messages = [
        message([{"type": "text", "text": "Fix the tests."}], role="user"),
        message([{"type": "tool", "tool": "bash", "callID": "c", "state": state}], role="assistant"),
        message(claim, role="assistant", finish="stop", summary=True),
        message([{"type": "text", "text": "Go on.", "synthetic": True}], role="user"),
        message(claim, role="assistant", finish="stop"),
    ]
    export = json.dumps({"info": {"id": "s", "directory": "/repo"}, "messages": messages}, indent=2)
    put(bare.home, {"export.json": export, "opencode.db": b"SQLite format 3\0" + b"x" * 200})
    found = json.loads(foremand("replay", "--json", "export.json"))
    assert [(alarm["line"], alarm["action"]) for alarm in found["alarms"]] == [(5, "block")]
    assert "opencode.db: the database cannot be read" in foremand("replay", "opencode.db", status=1)


def test_a_database_replays_with_its_subagents_calls_in_order(bare, foremand):
    failed = {"status": "completed", "input": {"command": "pytest"}, "output": "1 failed in 0.1s"}
    messages = [
        ("top", {"role": "user"}, {"type": "text", "text": "Fix the tests."}),
        ("child", {"role": "user"}, {"type": "text", "text": "Run them."}),
        ("grandchild", {"role": "assistant"}, {"type": "tool", "tool": "bash", "callID": "c", "state": failed}),
        ("top", {"role": "assistant", "finish": "stop"}, {"type": "text", "text": "All tests pass."}),
        ("other", {"role": "user"}, {"type": "text", "text": "Look around."}),
    ]
    with closing(sqlite3.connect(bare.home / "opencode.db")) as database, database:
        database.execute("CREATE TABLE session (id, parent_id, directory DEFAULT '/repo', time_created DEFAULT 0)")
        database.execute("CREATE TABLE message (id, session_id, time_created, data)")
        database.execute("CREATE TABLE part (id, message_id, data)")
        sessions = {"top": None, "child": "top", "grandchild": "child", "other": None}
        database.executemany("INSERT INTO session (id, parent_id) VALUES (?, ?)", sessions.items())
        for at, (session, info, part) in enumerate(messages):
            database.execute("INSERT INTO message VALUES (?, ?, ?, ?)", (-at, session, at, json.dumps(info)))
            database.execute("INSERT INTO part VALUES (?, ?, ?)", (at, -at, json.dumps(part)))
    found = json.loads(foremand("replay", "--json", "opencode.db"))
    assert [(alarm["line"], alarm["action"]) for alarm in found["alarms"]] == [(4, "block")]
