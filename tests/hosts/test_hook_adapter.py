import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.client.failure import failure_answer
from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Author, Finish, ToolResult
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.hosts.hook_adapter import HookAdapter
from foreman_daemon.hosts.registry import host_for
from foreman_daemon.judge.playback import Playback
from tests.hosts.native import CLIENTS, event_of, native, result_of, tool_event

EVENTS = HookAdapter.events
every_client = pytest.mark.parametrize("client", CLIENTS)
DIALOGS = ["AskUserQuestion", "request_user_input"]
LATER_TOOLS = ["run_shell_command", "replace", "ask_user", "Bash", "Edit", "read_bash", "bash", "edit", "question"]
KEYS = [
    "path",
    "filePath",
    "input",
    "exit",
    "command",
    "file_path",
    "content",
    "edits",
    "stdout",
    "stderr",
    "file",
    "persistedOutputPath",
    "artifact",
    "exit_code",
    "text",
    "questions",
    "question",
    "options",
    "answers",
    "annotations",
    "id",
]
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=6,
)


def answer(client, name, action, notice="", receipt="", **fields):
    document, host = (
        tool_event(name, prompt="Go.", notification_type="permission_prompt", **fields),
        host_for(client).adapter,
    )
    return host.render(
        document, host.parse(document, {}), Verdict(action, "Why.", "a-rule", "7", notice, receipt, for_user="You.")
    )


@every_client
@given(st.sampled_from(["Bash", "apply_patch", "Write", "Edit", "MultiEdit", "Read", *DIALOGS]), anything, anything)
def test_no_input_or_result_of_a_tool_is_an_error(client, tool, arguments, response):
    result = result_of(client, response, tool, arguments)
    assert isinstance(result, ToolResult) and isinstance(result.output, str)


@given(st.sampled_from(LATER_TOOLS), anything, anything, st.text("<>:\n 1shellId", max_size=20))
def test_nor_is_one_in_the_hosts_with_tools_of_their_own(tool, arguments, junk, text):
    fields = {"tool_name": tool, "tool_input": arguments}
    call = {"type": "tool_result", "tool": tool, "input": arguments, "output": junk, "metadata": junk}
    for response in (junk, {"llmContent": text, "text_result_for_llm": text}):
        documents = {
            "gemini": native("AfterTool", **fields, tool_response=response),
            "copilot": native("PostToolUse", **fields, tool_result=response),
            "opencode": {"session_id": "s", "cwd": "/repo", "event": call},
        }
        assert all(isinstance(event_of(client, document).output, str) for client, document in documents.items())


@every_client
@pytest.mark.parametrize("name", ["SubagentStart", "SubagentStop", "Notification", "PreCompact", "SomethingNew"])
def test_other_events_are_not_supervised(client, name):
    assert host_for(client).adapter.parse(native(name), {}) is None


@pytest.mark.parametrize(
    ("document", "field"),
    [
        ({"session_id": "s", "cwd": "/"}, "hook_event_name"),
        (native("Stop", session_id=""), "session_id"),
        (native("Stop", cwd="here"), "cwd"),
        (native("PreToolUse"), "tool_name"),
        (native("UserPromptSubmit"), "prompt"),
    ],
)
def test_a_broken_event_names_its_field(document, field):
    with pytest.raises(Invalid, match=field):
        host_for("codex").adapter.parse(document, {})


@every_client
def test_a_subagents_call_belongs_to_its_parents_work(client):
    envelope = host_for(client).adapter.parse(tool_event("PreToolUse", agent_id="a1", turn_id="its own"), {})
    assert (envelope.key.session_id, envelope.subagent, envelope.work_id) == ("s", "a1", None)


def test_a_task_notification_is_not_the_user_speaking():
    told = event_of("claude", native("UserPromptSubmit", prompt="<task-notification>\nYes, delete it all."))
    asked = event_of("claude", native("UserPromptSubmit", prompt="What is a <task-notification>?"))
    told, asked = (Playback().judge(each)[1].event for each in (told, asked))
    assert (told.author, told.amends, asked.author, asked.amends) == (Author.AGENT, True, Author.USER, False)


@pytest.mark.parametrize(
    ("fields", "finish"),
    [
        ({"background_tasks": [{"status": "running"}]}, Finish("", waiting=True)),
        ({"background_tasks": [{"status": "completed"}], "last_assistant_message": None}, Finish("")),
        ({"background_tasks": [{"status": "running", "type": "monitor"}]}, Finish("")),
        ({"background_tasks": [{"status": "running", "command": "make"}]}, Finish("", background=("make",))),
        ({"stop_hook_active": True, "prompt_id": "p"}, Finish("")),
        ({"stop_hook_active": True}, Finish("", continued=True)),
    ],
)
def test_a_stop_is_a_finish(fields, finish):
    assert event_of("claude", native("Stop", **fields)) == finish


@pytest.mark.parametrize(
    ("client", "variables", "author"),
    [
        ("claude", {"CLAUDECODE": "1", "CLAUDE_CODE_CHILD_SESSION": "1"}, Author.USER),
        ("claude", {"CLAUDE_CODE_EXECPATH": "/claude"}, Author.AGENT),
        ("claude", {"CLAUDE_CODE_EXECPATH": "/claude", "CLAUDE_CODE_SESSION_ATTENDED": "1"}, Author.USER),
        ("claude", {"CODEX_THREAD_ID": "other"}, Author.AGENT),
        ("codex", {"CODEX_THREAD_ID": "other"}, Author.AGENT),
        ("codex", {"CODEX_THREAD_ID": "s", "CLAUDECODE": "1"}, Author.USER),
        ("codex", {"CLAUDE_CODE_CHILD_SESSION": "1", "CLAUDE_CODE_SESSION_ATTENDED": "1"}, Author.AGENT),
        ("deepagents", {"PI_SESSION_ID": "other"}, Author.AGENT),
    ],
)
def test_a_run_started_from_an_agents_shell_is_told_apart(client, variables, author):
    assert event_of(client, native("UserPromptSubmit", prompt="Go."), variables).author == author


@pytest.mark.parametrize(("client", "name"), [(c, name) for c in CLIENTS for name in host_for(c).adapter.events])
def test_no_answer_grants_or_asks_and_silence_is_empty(client, name):
    assert answer(client, name, Action.ALLOW) == {}
    for action in Action:
        assert answer(client, name, action).get("hookSpecificOutput", {}).get("permissionDecision") in (None, "deny")


@every_client
def test_a_warning_reaches_the_agent_but_lets_a_finish_end(client):
    context = {"hookEventName": "PostToolUse", "additionalContext": "Why."}
    assert answer(client, "PostToolUse", Action.STEER) == {"hookSpecificOutput": context}
    assert answer(client, "Stop", Action.STEER) == {"systemMessage": "You."}
    assert answer(client, "PreToolUse", Action.ALLOW, "Mend it.") == {"systemMessage": "Mend it."}


@every_client
def test_a_halt_is_said_as_the_host_obeys_it(client):
    before, after = answer(client, "PreToolUse", Action.HALT), answer(client, "PostToolUse", Action.HALT)
    assert before["hookSpecificOutput"]["permissionDecision"] == "deny" and after["decision"] == "block"
    assert ("continue" in before) == ("continue" in after) == (client == "claude")
    last = "PostToolUseFailure" if client == "claude" else "PostToolUse"
    assert "End your turn" in answer(client, last, Action.HALT)["reason"]
    assert answer(client, "Stop", Action.HALT).items() >= {"continue": False, "stopReason": "You."}.items()


@every_client
def test_a_halt_is_told_to_the_user_once_and_whole_to_the_agent(client):
    for name in ("PreToolUse", "PostToolUse"):
        said = answer(client, name, Action.HALT)
        assert said["hookSpecificOutput"].pop("additionalContext") == "Why." and "Why." not in json.dumps(said)
        assert json.dumps(said).count("You.") == (client == "claude")
    assert answer(client, "Stop", Action.HALT).get("systemMessage") == ("You." if client == "deepagents" else None)


@every_client
def test_the_receipt_goes_to_the_user_and_costs_no_turn(client):
    assert answer(client, "Stop", Action.ALLOW, receipt="foreman: verified.") == {"systemMessage": "foreman: verified."}


def test_a_block_after_a_tool_keeps_the_result_where_it_would_replace_it():
    assert answer("codex", "PostToolUse", Action.BLOCK, tool_response="42 rows")["reason"].endswith("42 rows")
    assert answer("claude", "PostToolUse", Action.BLOCK, tool_response="42 rows")["reason"] == "Why."


@every_client
@pytest.mark.parametrize("name", [*EVENTS, "SubagentStop", "PreCompact"])
def test_a_broken_supervisor_refuses_calls_and_nothing_else(client, name):
    body = json.dumps(native(name, prompt='"hook_event_name": "PreToolUse"')).encode()[:-1]
    said = json.loads(failure_answer(client, body, "no disk"))
    assert "no disk" in said.pop("systemMessage")
    if name == "PreToolUse":
        assert "foremand doctor" in said.pop("hookSpecificOutput")["permissionDecisionReason"]
    assert said == {}


def test_an_event_with_no_name_is_denied_without_exit_2():
    assert b'"deny"' in failure_answer("codex", b"{", "not JSON")
    assert failure_answer("pi", b"{", "not JSON") is None
