import json
import threading
from datetime import UTC, datetime

import pytest

from foreman_daemon.client.wire import as_shown
from foreman_daemon.client.wrappers import own_words
from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Edit, Ending, Exchange, FileChange, Finish, LateResult, Look, Shell
from foreman_daemon.hosts.registry import host_for, read_event, sender_of
from tests.hosts.native import event_of, native, operation_of, tool_event
from tests.support.machine import put

COPILOT = host_for("copilot")
PATCH = "*** Begin Patch\n*** Delete File: a.py\n*** End Patch\n"


def result_of(text, tool="Bash", arguments=None):
    response = {"result_type": "success", "text_result_for_llm": text}
    return event_of("copilot", tool_event("PostToolUse", tool, arguments, tool_result=response))


def entry(kind, /, **data):
    return {"type": kind, "data": data}


def lines(*entries):
    return "".join(f"{json.dumps(each)}\n" for each in entries)


def finish_after(tmp_path, *entries, **fields):
    put(tmp_path, {"events.jsonl": lines(*entries)})
    envelope = read_event(COPILOT, native("Stop", transcript_path=f"{tmp_path}/events.jsonl", **fields), {})
    return envelope and envelope.event


def test_its_tools():
    assert operation_of("copilot", "Write", path="a", file_text="x") == Edit((FileChange("a", "x"),))
    edit = operation_of("copilot", "Edit", path="a", old_str="x", new_str="y")
    assert edit == Edit((FileChange("a", replacements=(("x", "y"),)),))
    assert event_of("copilot", tool_event("PreToolUse", "Edit", PATCH)).call.operation.changes[0].deleted
    assert operation_of("copilot", "str_replace_editor", command="view", path="a") == Look("a")
    assert operation_of("copilot", "write_bash", shellId="1", input="rm a{enter}") == Shell("rm a\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ok\n<shellId: 0 completed with exit code 0>", ("ok", 0, Ending.RAN, "")),
        (
            "<shellId: 0 completed with exit code 0>\nno\n<shellId: a completed with exit code 2>",
            (..., 2, Ending.RAN, ""),
        ),
        ("<command started in detached background with shellId: 2>", ("", None, Ending.BACKGROUND, "2")),
        (
            "..\n<command with shellId: 3 is still running after 30 seconds. Wait.>",
            ("..", None, Ending.BACKGROUND, "3"),
        ),
        ("<command with id: 1 stopped>", ("", None, Ending.INTERRUPTED, "")),
        ("no\n<exited with exit code 1>", ("no", 1, Ending.RAN, "")),
        ("Something else.", ("Something else.", None, Ending.RAN, "")),
    ],
)
def test_a_commands_status_is_read_from_its_last_line(text, expected):
    result = result_of(text)
    assert expected[0] in (..., result.output) and (result.exit_code, result.ending, result.task) == expected[1:]


def test_a_background_command_ends_in_a_later_call_or_a_notification():
    read = result_of("2 failed\n<shellId: 4 completed with exit code 1>", "read_bash", {"shellId": "4"})
    assert read.results == (LateResult("4", 1, "2 failed"),)
    text = '<system_notification>\nShell command "x" (shellId: 6) has exited with exit code 5.\n</system_notification>'
    prompt = event_of("copilot", native("UserPromptSubmit", prompt=text))
    assert (own_words(prompt.text), prompt.results) == (None, (LateResult("6", 5),))


def test_autopilot_is_not_the_user_and_a_dialog_is():
    nudge = "You have not yet marked the task as complete using the task_complete tool."
    assert own_words(event_of("copilot", native("UserPromptSubmit", prompt=nudge)).text) is None
    assert result_of("User selected: Yes", "ask_user", {"question": "Reset?"}).exchanges == (Exchange("Reset?", "Yes"),)


def test_subagents_at_any_depth_work_in_the_users_session():
    for agent, parent in (("child", "s"), ("grandchild", "child")):
        document = tool_event("PreToolUse", session_id=agent, agent_id=agent, parent_agent_id=parent)
        envelope = read_event(COPILOT, document, {})
        assert (envelope.key.session_id, envelope.subagent) == ("s", agent)


def test_the_final_message_is_the_agents_own_last(tmp_path):
    said, childs = entry("assistant.message", content="Done."), entry("assistant.message", content="Mine.")
    assert finish_after(tmp_path, said, childs | {"agentId": "child"}) == Finish("Done.")
    assert finish_after(tmp_path, said, entry("session.task_complete", summary="All pass.")) == Finish("All pass.")
    assert finish_after(tmp_path, said, agent_id="child") is None
    assert finish_after(tmp_path, said, entry("user.message", content="More.")) is None
    assert finish_after(tmp_path) is None


def test_a_finish_knows_of_the_commands_that_still_run(tmp_path):
    start = entry("tool.execution_start", toolCallId="c", toolName="bash", arguments={"command": "pytest"})
    result = {"content": "<command started in background with shellId: 1>"}
    entries = start, entry("tool.execution_complete", toolCallId="c", result=result)
    assert finish_after(tmp_path, *entries, entry("assistant.message", content="Wait.")).background == ("pytest",)


def test_a_finish_waits_for_a_message_that_is_written_late(tmp_path):
    now = {"timestamp": datetime.now(UTC).isoformat()}
    stale = entry("assistant.message", content="All pass.")
    whole = lines(stale, entry("assistant.message", content="Two fail."), entry("hook.start") | now)
    late = threading.Timer(0.1, put, [tmp_path, {"events.jsonl": whole}])
    late.start()
    assert finish_after(tmp_path, stale, **now) == Finish("Two fail.")
    late.join()


def test_through_claude_codes_hooks_it_is_still_itself():
    claude = host_for("claude")
    assert sender_of(claude, tool_event("PreToolUse", timestamp="now")) is COPILOT
    assert sender_of(claude, tool_event("PreToolUse")) is claude


def test_vs_code_is_not_refused_for_what_it_leaves_out_but_copilot_is():
    call = {"hook_event_name": "PreToolUse", "timestamp": "now", "tool_input": {}}
    assert read_event(COPILOT, call | {"tool_name": "run_in_terminal"}, {}) is None
    with pytest.raises(Invalid):
        read_event(COPILOT, call | {"tool_name": "Bash"}, {})


def test_only_copilot_gets_the_users_message_as_a_line_of_progress(monkeypatch):
    answer = json.dumps({"systemMessage": "Two\nlines."}).encode()
    monkeypatch.delenv("COPILOT_PROJECT_DIR", raising=False)
    assert as_shown(answer) == answer
    monkeypatch.setenv("COPILOT_PROJECT_DIR", "/repo")
    shown, rest = as_shown(answer).split(b"\n")
    assert (json.loads(shown), rest, as_shown(b"{}")) == ({"type": "progress", "message": "Two\nlines."}, answer, b"{}")
