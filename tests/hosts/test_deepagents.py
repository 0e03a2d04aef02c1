import pytest

from foreman_daemon.core.events import Edit, Ending, FileChange
from tests.hosts.native import event_of, operation_of, result_of, tool_event


def ran(content):
    return result_of("deepagents", {"content": content, "artifact": {"exit_code": 0}, "status": "success"})


@pytest.mark.parametrize(("code", "ending"), [(1, Ending.RAN), (124, Ending.INTERRUPTED)])
def test_a_failed_command_has_its_code_and_no_output(code, ending):
    error = f"Command exited with non-zero status code {code}"
    result = event_of("deepagents", tool_event("PostToolUseFailure", error=error))
    assert (result.exit_code, result.failed, result.ending, result.cut) == (code, True, ending, True)


def test_stderr_reads_as_the_program_wrote_it():
    result = ran("[stderr] Ran 1 test\n[stderr] OK")
    assert (result.output, result.exit_code) == ("Ran 1 test\nOK", 0)


@pytest.mark.parametrize(("name", "read"), [("call-1", True), ("other", False)])
def test_a_saved_output_is_read_only_from_the_file_of_its_call(tmp_path, name, read):
    (tmp_path / name).write_text("9 passed")
    result = ran(f"Tool result too large, so it is at this path: {tmp_path / name}\n\nA preview")
    assert (result.output == "9 passed") == read


def test_the_delete_tool_is_an_edit():
    assert operation_of("deepagents", "delete", file_path="/f") == Edit((FileChange("/f", deleted=True),))
