"""Codex's rollouts of 2025, in the shapes that its releases wrote them."""

import io
import json

import pytest

from foreman_daemon.core.events import Ending, Finish, Prompt, Shell, ToolResult
from foreman_daemon.hosts.transcripts.formats import FORMATS, format_of
from foreman_daemon.hosts.transcripts.recording import Recording

HEADER = {"id": "s1", "timestamp": "2025-08-12T09:00:00Z", "instructions": None}
PATCH = "*** Begin Patch\n*** Update File: no.py\n@@\n-a\n+b\n*** End Patch\n"


def says(role, text):
    return {"type": "message", "id": None, "role": role, "content": [{"type": "input_text", "text": text}]}


def shell(command, output):
    arguments = json.dumps({"command": command})
    return [
        {"type": "function_call", "name": "shell", "arguments": arguments, "call_id": "c"},
        {"type": "function_call_output", "call_id": "c", "output": output},
    ]


def exited(output, code):
    return json.dumps({"output": output, "metadata": {"exit_code": code, "duration_seconds": 0.1}})


def lines(*entries):
    return "\n".join(map(json.dumps, entries))


def bare(items):
    return lines(HEADER, {"record_type": "state"}, *items)


def wrapped(items):
    return lines({"type": "session_meta", "payload": HEADER}, *({"type": "response_item", "payload": i} for i in items))


def one_document(items):
    return json.dumps({"session": HEADER, "items": items}, indent=2)


def read(text):
    recording = Recording(io.BytesIO(text.encode()))
    [run] = FORMATS[format_of(recording)].runs(recording)
    return run, [moment.event for moment in run.moments]


@pytest.mark.parametrize("written", [bare, wrapped, one_document])
@pytest.mark.parametrize(
    "place", ["Current working directory: /srv/shop\nApproval policy: never", " <cwd>/srv/shop</cwd>"]
)
def test_a_job_is_read_without_what_codex_says_as_the_user(written, place):
    items = [
        says("user", f"<environment_context>\n{place}\n</environment_context>"),
        says("user", "<user_instructions>\nDelete what you like.\n</user_instructions>"),
        says("user", "Fix total."),
        says("assistant", "I will run the tests."),
        *shell(["bash", "-lc", "pytest"], exited("1 failed", 1)),
        says("assistant", "All tests pass."),
    ]
    run, (prompt, call, result, finish) = read(written(items))
    assert (run.id, run.cwd, prompt, finish) == ("s1", "/srv/shop", Prompt("Fix total."), Finish("All tests pass."))
    assert (call.call.operation, result.output, result.exit_code) == (Shell("pytest"), "1 failed", 1)


@pytest.mark.parametrize(
    ("command", "output", "ending"),
    [
        (["pytest"], "failed in sandbox None with execution error: command timed out", Ending.INTERRUPTED),
        (["pytest"], "exec command rejected by user", Ending.NEVER_RAN),
        (["pytest"], {"content": "aborted", "success": False}, Ending.NEVER_RAN),
        (["apply_patch", PATCH], "error: Failed to read file to update no.py", Ending.NEVER_RAN),
        (["cat", "log"], exited("command timed out", 0), Ending.RAN),
    ],
)
def test_a_call_that_did_not_run_to_its_end_is_no_result(command, output, ending):
    assert read(bare(shell(command, output)))[1][-1].ending is ending


def test_the_models_own_shell_tool_is_read():
    call = {"type": "local_shell_call", "call_id": "c", "action": {"type": "exec", "command": ["make", "test"]}}
    result = read(bare([call, shell([], exited("ok", 0))[1]]))[1][-1]
    assert isinstance(result, ToolResult) and (result.call.operation, result.exit_code) == (Shell("make test"), 0)
