import pytest

from foreman_daemon.core.events import Edit, Ending, FileChange, LateResult, Look, Other
from foreman_daemon.hosts.claude.adapter import STDOUT_LIMIT, TAIL_LIMIT
from tests.hosts.native import event_of, native, operation_of, result_of, tool_event

SWAP = {"old_string": "a", "new_string": "b"}


@pytest.mark.parametrize(
    ("tool", "arguments", "operation"),
    [
        ("Write", {"file_path": "/f", "content": "x"}, Edit((FileChange("/f", "x"),))),
        ("Edit", {"file_path": "/f", **SWAP}, Edit((FileChange("/f", replacements=(("a", "b"),)),))),
        ("MultiEdit", {"file_path": "/f", "edits": [SWAP] * 2}, Edit((FileChange("/f", None, (("a", "b"),) * 2),))),
        ("NotebookEdit", {"notebook_path": "/n", "new_source": "x"}, Edit((FileChange("/n", None, (("", "x"),)),))),
        ("Read", {"file_path": "/f"}, Look("/f")),
        ("Grep", {"pattern": "x"}, Look()),
        ("mcp__files__Write", {"file_path": "/f", "content": "x"}, Other()),
        ("Bash", {"command": 7}, Other()),
    ],
)
def test_each_tool_has_its_operation(tool, arguments, operation):
    assert operation_of("claude", tool, **arguments) == operation


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"error": "Exit code 2\nboom"}, (2, "boom", Ending.RAN, False)),
        ({"error": "Exit code 1"}, (1, "", Ending.RAN, False)),
        ({"error": "Exit code 1\n[99 characters truncated]"}, (1, "[99 characters truncated]", Ending.RAN, True)),
        ({"error": "Exit code 143\nCommand timed out"}, (143, "Command timed out", Ending.INTERRUPTED, False)),
        ({"error": "Stopped", "is_interrupt": True}, (None, "Stopped", Ending.INTERRUPTED, False)),
    ],
)
def test_a_failure_is_an_event_of_its_own(fields, expected):
    result = event_of("claude", tool_event("PostToolUseFailure", **fields))
    assert result.failed and (result.exit_code, result.output, result.ending, result.cut) == expected


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ({"stdout": "ok"}, (0, Ending.RAN)),
        ({"stdout": "", "returnCodeInterpretation": "No matches found"}, (None, Ending.RAN)),
        ({"stdout": "", "backgroundTaskId": "b"}, (None, Ending.BACKGROUND)),
        ({"stdout": "...", "backgroundTaskId": "b", "timedOutAfterMs": 500}, (None, Ending.BACKGROUND)),
        ({"stdout": "...", "interrupted": True}, (None, Ending.INTERRUPTED)),
    ],
)
def test_only_a_command_that_ran_to_a_clean_end_has_exit_code_0(response, expected):
    result = result_of("claude", response)
    assert (result.exit_code, result.ending) == expected


@pytest.mark.parametrize(("size", "cut"), [(STDOUT_LIMIT + 1, False), (5_000_000, True)])
def test_the_end_of_a_long_output_is_read_back(tmp_path, size, cut):
    whole = "start\n" + "." * size + "\n1 failed"
    (tmp_path / "out").write_text(whole)
    result = result_of("claude", {"stdout": whole[:STDOUT_LIMIT], "persistedOutputPath": str(tmp_path / "out")})
    assert result.output.startswith("start") and result.output.endswith("1 failed")
    assert result.cut == cut and len(result.output) <= STDOUT_LIMIT + TAIL_LIMIT + 1


def test_a_long_output_whose_file_is_gone_is_marked_as_cut(tmp_path):
    result = result_of("claude", {"stdout": "head", "persistedOutputPath": str(tmp_path / "gone")})
    assert (result.output, result.cut) == ("head", True)


def test_an_mcp_result_is_its_text():
    assert result_of("claude", [{"type": "text", "text": "3 rows"}], "mcp__db__query").output == "3 rows"


@pytest.mark.parametrize(
    ("status", "summary", "exit_code"),
    [
        ("failed", 'Background command "Expect exit code 0" failed with exit code 1', 1),
        ("completed", 'Background command "Test" completed (exit code 0)', 0),
        ("killed", 'Background command "Test" was stopped', None),
    ],
)
def test_a_notification_tells_how_a_call_ended(tmp_path, status, summary, exit_code):
    (tmp_path / "out").write_text("the end")
    fields = {"tool-use-id": "call-1", "output-file": tmp_path / "out", "status": status, "summary": summary}
    notice = "".join(f"<{name}>{value}</{name}>\n" for name, value in fields.items())
    prompt = f"<task-notification>\n{notice}</task-notification>\n" * 2
    told = event_of("claude", native("UserPromptSubmit", prompt=prompt))
    assert told.results == (LateResult("call-1", exit_code, "the end"),) * 2
