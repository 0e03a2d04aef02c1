"""`replay` reads the calls inside the scripts of Codex's `exec` tool."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.events import Edit, Other, Shell, ToolResult
from foreman_daemon.hosts.codex import transcript
from foreman_daemon.hosts.codex.scripts import calls_in
from foreman_daemon.hosts.transcripts.recording import Recording

DONE = "Script completed\nWall time 0.1 seconds\nOutput:\n"
TESTS = 'const r = await tools.exec_command({cmd: "pytest -q", "workdir": "/w"}); text(r.output);'
POLL = 'text((await tools.write_stdin({session_id: 7, chars: ""})).output)'


def results(*calls):
    lines = []
    for number, (name, given_input, output) in enumerate(calls):
        key = "input" if name == "exec" else "arguments"
        asked = {"type": "custom_tool_call", "name": name, "call_id": str(number), key: given_input}
        lines += [asked, {"type": "custom_tool_call_output", "call_id": str(number), "output": output}]
    text = "\n".join(json.dumps({"type": "response_item", "payload": payload}) for payload in lines)
    (run,) = transcript.runs(Recording(io.BytesIO(text.encode())))
    return [moment.event for moment in run.moments if isinstance(moment.event, ToolResult)]


def test_a_command_is_followed_through_its_cell_and_its_polls():
    waiting = ("exec", TESTS, "Script running with cell ID 3\nWall time 1.0 seconds\nOutput:\n")
    polls = [("wait", '{"cell_id": "3"}', DONE + "..\n"), ("exec", POLL, DONE), ("exec", POLL, DONE + "2 passed")]
    found = results(waiting, *polls)
    assert [(each.call.operation, each.output) for each in found] == [
        (Shell("pytest -q"), "..\n"),
        (Shell("pytest -q"), "..\n2 passed"),
    ]


def test_a_printed_result_gives_the_exit_status():
    (result,) = results(("exec", TESTS, DONE + json.dumps({"exit_code": 1, "output": "1 failed"})))
    assert (result.exit_code, result.failed, result.output) == (1, True, "1 failed")


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ('const patch = "*** Begin Patch\\n*** Add File: a.py\\n+x\\n*** End Patch"; tools.apply_patch(patch)', Edit),
        ("await Promise.all([tools.exec_command({cmd: 'ls'}), tools.exec_command({cmd: `pwd`})])", Shell),
        ("for (const id of ids) tools.exec_command({cmd: `gh api ${id}`})", Other),
        ("const a = a; tools.exec_command({cmd: a})", Other),
        ("text(ALL_TOOLS)", Other),
    ],
)
def test_only_what_a_script_spells_out_is_read(script, kind):
    (result,) = results(("exec", script, DONE))
    assert isinstance(result.call.operation, kind)


@given(st.text(st.characters(max_codepoint=0x2FFF, exclude_characters="\b\f")))
def test_any_command_comes_out_as_it_went_in(command):
    assert calls_in(f"tools.exec_command({json.dumps({'cmd': command})})") == [("exec_command", {"cmd": command})]
