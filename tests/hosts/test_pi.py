import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Author, Edit, Ending, FileChange
from foreman_daemon.hosts.registry import HOSTS, read_event
from foreman_daemon.hosts.wire import read_document
from foreman_daemon.judge.playback import Playback


def parsed(client, event, variables=None):
    return read_event(HOSTS[client], {"session_id": "s", "cwd": "/", "event": event}, variables or {}).event


def text(words):
    return [{"type": "image", "data": "AAAA"}, {"type": "text", "text": words}]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"content": text("cut"), "structuredContent": {"output": "whole", "exit_code": 0}}, ("whole", 0, Ending.RAN)),
        (
            {"content": text("Command exited with code 3"), "isError": True},
            ("Command exited with code 3", 3, Ending.RAN),
        ),
        ({"content": text("Command aborted"), "isError": True}, ("Command aborted", None, Ending.INTERRUPTED)),
    ],
)
def test_pi_shell_results(fields, expected):
    result = parsed("pi", {"type": "tool_result", "toolName": "bash", "input": {"command": "x"}, **fields})
    assert (result.output, result.exit_code, result.ending) == expected


@pytest.mark.parametrize(
    ("code", "message", "expected"),
    [
        ("exit_code", "Command exited with code 2", (2, Ending.RAN)),
        ("tool_error", "Command timed out", (None, Ending.INTERRUPTED)),
        ("blocked", "Tool call blocked", (None, Ending.NEVER_RAN)),
    ],
)
def test_durable_shell_results(code, message, expected):
    result = {"output": text("x"), "isError": True, "diagnostics": [{"code": code, "message": message}]}
    call = {"name": "bash", "arguments": {"command": "x"}}
    event = parsed("pi-durable", {"type": "afterTool", "call": call, "result": result})
    assert (event.exit_code, event.ending) == expected


@pytest.mark.parametrize("arguments", [{"edits": [{"oldText": "a", "newText": "b"}]}, {"oldText": "a", "newText": "b"}])
def test_both_shapes_of_an_edit(arguments):
    event = parsed("pi", {"type": "tool_call", "toolName": "edit", "input": {"path": "f.py", **arguments}})
    assert event.call.operation == Edit((FileChange("f.py", replacements=(("a", "b"),)),))


@pytest.mark.parametrize(
    ("source", "variables", "author"),
    [
        ("interactive", {}, Author.USER),
        ("extension", {}, Author.AGENT),
        ("interactive", {"PI_SESSION_ID": "outer"}, Author.AGENT),
        ("rpc", {"FOREMAN_PARENT_SESSION": '["pi", "outer"]'}, Author.AGENT),
    ],
)
def test_who_wrote_a_prompt(source, variables, author):
    assert parsed("pi", {"type": "input", "text": "Go.", "source": source}, variables).author is author


NAMES = """text prompt toolName input content structuredContent isError call name arguments result output diagnostics
code command path edits oldText newText exit_code last_assistant_message"""
FIELDS = st.sampled_from(NAMES.split())
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(st.characters(), max_size=8)
    | st.sampled_from(["bash", "edit"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=4),
    max_leaves=8,
)
CALL = {"toolName": "bash", "input": {"command": "ls"}, "call": {"name": "edit", "arguments": {"path": "a"}}}
KINDS = [("pi", kind) for kind in ("input", "tool_call", "tool_result", "agent_before_settle")] + [
    ("pi-durable", kind) for kind in ("beforeRequest", "beforeTool", "afterTool", "onYield")
]


@given(st.sampled_from(KINDS), st.dictionaries(FIELDS, VALUES, max_size=4))
def test_any_event_is_judged_or_refused_cleanly(kind, fields):
    client, name = kind
    body = json.dumps({"session_id": "s", "cwd": "/", "event": {"type": name, **CALL, **fields}}).encode()
    with contextlib.suppress(Invalid):
        _, case = Playback().judge(read_event(HOSTS[client], read_document(body), {}).event)
        assert not [note for note in case.detail.notes if "failed and was skipped" in note]
        assert case.session.model_dump_json()
