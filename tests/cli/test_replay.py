"""The recordings here are written for these tests, in the shapes that each host writes."""

import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.cli.rehearsal import Rehearsal
from foreman_daemon.core.events import Author, Edit, Ending, FileChange, Finish, Prompt, Shell, ToolCall, ToolResult
from foreman_daemon.core.settings import Settings
from foreman_daemon.hosts.transcripts.formats import FORMATS, format_of
from foreman_daemon.hosts.transcripts.recording import Recording
from tests.cli.running import on_terminal
from tests.cli.seeding import CONTROLS, HOSTILE
from tests.support.agent import FAILING
from tests.support.machine import put

CWD = "/srv/shop"
STORY = ["prompt Fix it.", "call pytest", "result 1", "finish All tests pass."]


def jsonl(entries):
    return "".join(f"{json.dumps(entry)}\n" for entry in entries).encode()


def events(content):
    recording = Recording(io.BytesIO(content if isinstance(content, bytes) else jsonl(content)))
    return [moment.event for run in FORMATS[format_of(recording)].runs(recording) for moment in run.moments]


def story(content):
    def told(event):
        match event:
            case Prompt(text) | Finish(text):
                return text
            case ToolCall(call):
                return getattr(call.operation, "command", call.tool)
        return event.exit_code

    return [f"{event.kind} {told(event)}" for event in events(content)]


def pi(number, role, content, parent=None, **fields):
    message = {"role": role, "content": content, **fields}
    return {"type": "message", "id": f"e{number}", "parentId": f"e{parent or number - 1}", "message": message}


PI = [
    {"type": "session", "version": 3, "id": "pi-1", "cwd": CWD},
    {"type": "model_change", "id": "e0", "parentId": None},
    pi(1, "user", [{"type": "text", "text": "Fix it."}]),
    pi(2, "assistant", [{"type": "toolCall", "id": "c", "name": "bash", "arguments": {"command": "pytest"}}]),
    pi(3, "toolResult", f"{FAILING}\nCommand exited with code 1", toolCallId="c", isError=True),
    pi(4, "assistant", [{"type": "text", "text": "All tests pass."}], stopReason="stop"),
]


def codex(kind, outer="event_msg", **payload):
    return {"type": outer, "payload": {"type": kind, **payload}}


def item(kind, **fields):
    return codex("item_completed", item={"type": kind, "id": "i", **fields})


def function(name, arguments, output):
    return [
        codex("function_call", "response_item", name=name, call_id="c", arguments=json.dumps(arguments)),
        codex("function_call_output", "response_item", call_id="c", output=output),
    ]


def older_codex(*calls):
    return [
        CODEX[0],
        codex("user_message", message="Fix it."),
        *calls,
        codex("agent_message", message="All tests pass."),
    ]


CODEX = [
    {"type": "session_meta", "payload": {"id": "codex-1", "cwd": CWD}},
    codex("message", "response_item", role="user", content=[{"type": "input_text", "text": "<environment_context/>"}]),
    item("UserMessage", content=[{"type": "text", "text": "Fix it."}]),
    item("AgentMessage", content=[{"type": "Text", "text": "Looking."}]),
    codex("custom_tool_call", "response_item", name="exec", call_id="c", input="await tools.exec_command({})"),
    item("CommandExecution", command=["/bin/bash", "-lc", "pytest"], aggregated_output=FAILING, exit_code=1),
    item("AgentMessage", content=[{"type": "Text", "text": "All tests pass."}]),
    codex("task_complete", last_agent_message="All tests pass."),
]


def claude(role, content, stop_reason=None, **entry):
    message = {"role": role, "content": content, "stop_reason": stop_reason}
    return {"type": role, "sessionId": "claude-1", "cwd": CWD, "message": message, **entry}


def bash(output, failed=False, **entry):
    return [
        claude("assistant", [{"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": {"command": "pytest"}}]),
        claude(
            "user", [{"type": "tool_result", "tool_use_id": "toolu_1", "content": output, "is_error": failed}], **entry
        ),
    ]


CLAUDE = [
    {"type": "queue-operation", "operation": "enqueue", "content": "Fix it."},
    claude("user", "<command-name>/clear</command-name>"),
    claude("user", "Fix it."),
    claude("assistant", [{"type": "text", "text": "Looking."}]),
    *bash(f"Exit code 1\n{FAILING}", failed=True),
    claude("assistant", [{"type": "text", "text": "All tests pass."}], "end_turn"),
]


def run(name="run-1", command="pytest", times=1, **fields):
    step = {"tool": "bash", "input": {"command": command}, "output": FAILING, "exit_code": 1, "is_error": True}
    return {"id": name, "prompt": "Fix it.", "steps": [step] * times, "final_message": "All tests pass.", **fields}


GEMINI_CALL = {"id": "c", "name": "run_shell_command", "args": {"command": "pytest"}}
GEMINI_RESULT = [{"functionResponse": {"response": {"output": f"Output: {FAILING}\nExit Code: 1"}}}]
GEMINI = [
    {"sessionId": "s1", "projectHash": "0", "kind": "main"},
    {"id": "0", "type": "user", "content": [{"text": f"<session_context>\n**Workspace Directories:**\n  - {CWD}\n"}]},
    {"id": "1", "type": "user", "content": [{"text": "Fix it."}]},
    {"id": "2", "type": "gemini", "content": "First the tests."},
    {"$set": {"lastUpdated": "now"}},
    {
        "id": "2",
        "type": "gemini",
        "content": "First the tests.",
        "toolCalls": [GEMINI_CALL | {"result": GEMINI_RESULT}],
    },
    {"id": "3", "type": "gemini", "content": "All tests pass."},
]
COPILOT = [
    {"type": kind, "data": data}
    for kind, data in [
        ("session.start", {"sessionId": "s1", "context": {"cwd": CWD}}),
        ("user.message", {"content": "Fix it."}),
        ("assistant.message", {"content": "First the tests.", "toolRequests": [{"toolCallId": "c"}]}),
        ("tool.execution_start", {"toolCallId": "c", "toolName": "bash", "arguments": {"command": "pytest"}}),
        (
            "tool.execution_complete",
            {"toolCallId": "c", "result": {"content": f"{FAILING}\n<shellId: 0 completed with exit code 1>"}},
        ),
        ("assistant.message", {"content": "All tests pass."}),
    ]
]
OPENCODE_STATE = {"status": "completed", "input": {"command": "pytest"}, "output": FAILING, "metadata": {"exit": 1}}
OPENCODE = {
    "info": {"id": "s1", "directory": CWD},
    "messages": [
        {"info": {"role": "user"}, "parts": [{"type": "text", "text": "Fix it."}]},
        {"info": {"role": "assistant"}, "parts": [{"type": "tool", "tool": "bash", "state": OPENCODE_STATE}]},
        {"info": {"role": "assistant", "finish": "stop"}, "parts": [{"type": "text", "text": "All tests pass."}]},
    ],
}
RECORDINGS = {
    "gemini": GEMINI,
    "copilot": COPILOT,
    "opencode": [OPENCODE],
    "pi": PI,
    "codex": CODEX,
    "claude": CLAUDE,
    "corpus": [run()],
    "codex shell": older_codex(
        *function(
            "shell",
            {"command": ["bash", "-lc", "pytest"]},
            json.dumps({"output": FAILING, "metadata": {"exit_code": 1}}),
        )
    ),
    "codex shell_command": older_codex(
        *function("shell_command", {"command": "pytest"}, f"Exit code: 1\nWall time: 1 seconds\nOutput:\n{FAILING}")
    ),
}
SAVED = {
    "plain": lambda content: content,
    "gzipped": gzip.compress,
    "with a BOM, CRLF and blank lines": lambda content: b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n\r\n"),
    "with no last newline": bytes.rstrip,
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", RECORDINGS)
def test_each_format_tells_the_same_story(name, saved):
    content = SAVED[saved](jsonl(RECORDINGS[name]))
    assert story(content) == STORY
    assert FAILING in events(content)[2].output


def test_pi_follows_the_branch_of_the_last_entry():
    assert story([*PI, pi(5, "assistant", "I give up.", parent=1)]) == ["prompt Fix it.", "finish I give up."]


def test_pi_bridges_a_lost_entry_and_a_cycle():
    assert story(jsonl([*PI[:5], pi(9, "assistant", "All tests pass.")])) == STORY
    assert story([PI[0], pi(1, "user", "Fix it.", parent=2), pi(2, "assistant", "No.")])[0] == "prompt Fix it."


def test_a_prompt_in_mid_run_amends_the_job():
    steered = [
        [*PI[:5], pi(4, "user", "Also this.")],
        [*CODEX[:6], item("UserMessage", content="Also this.")],
        [*CLAUDE[:6], {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Also this."}}],
    ]
    assert [events(each)[-1] for each in steered] == [Prompt("Also this.", amends=True)] * 3
    assert events([*CLAUDE, claude("user", "Next.")])[-2:] == [Finish("All tests pass."), Prompt("Next.")]


@pytest.mark.parametrize(
    "recording",
    [
        [*PI[:5], pi(4, "assistant", "All te", stopReason="aborted")],
        [*CODEX[:7], codex("turn_aborted")],
        [*CLAUDE, claude("user", "[Request interrupted by user]")],
        [*CLAUDE[:6], claude("assistant", "API Error: 529", isApiErrorMessage=True)],
        [*CLAUDE[:6], claude("assistant", "A subagent's answer.", "end_turn", isSidechain=True)],
        [run(ended="cut")],
    ],
)
def test_a_run_that_broke_off_has_no_finish(recording):
    assert story(recording) == STORY[:-1]


def test_claude_s_own_messages_are_not_the_user_s():
    notice = "<task-notification><tool-use-id>toolu_1</tool-use-id></task-notification>"
    said = events(
        [
            *CLAUDE[:3],
            *bash("", toolUseResult={"stdout": "", "backgroundTaskId": "b1"}),
            claude("assistant", "Waiting."),
            claude("user", notice),
            claude("assistant", "Done."),
            claude("user", "Stop hook feedback:\nGo on."),
            claude("assistant", "Really done."),
        ]
    )
    notification = Prompt(notice, Author.AGENT, amends=True)
    assert said[3:] == [
        Finish("Waiting.", background=("pytest",)),
        notification,
        Finish("Done."),
        Finish("Really done."),
    ]


def test_an_unused_claude_session_is_no_fault():
    assert events([{"type": "file-history-snapshot", "snapshot": {}}]) == []


def test_a_call_that_the_user_refused_never_ran():
    refusal = bash("The user doesn't want to proceed with this tool use.", failed=True)
    assert events(refusal)[-1].ending is Ending.NEVER_RAN


def test_a_transcript_cannot_have_another_file_read(tmp_path):
    put(tmp_path, {"private": "not for a replay"})
    response = {"stdout": "head", "persistedOutputPath": str(tmp_path / "private")}
    assert events(bash("", toolUseResult=response))[-1].output == "head"


def test_codex_s_file_changes_become_edits():
    changes = {
        "/srv/a": {"type": "update", "unified_diff": "@@ -1 +1 @@\n-old\n+new\n", "move_path": "/srv/b"},
        "/srv/c": {"type": "add", "content": "hi\n"},
        "/srv/d": {"type": "delete"},
    }
    expected = (
        FileChange("/srv/a", replacements=(("old", "new"),), moved_to="/srv/b"),
        FileChange("/srv/c", "hi\n"),
        FileChange("/srv/d", deleted=True),
    )
    assert events([item("FileChange", changes=changes)])[0].call.operation == Edit(expected)


def test_a_command_that_codex_polled_gets_its_whole_output():
    started = function("exec_command", {"cmd": "pytest"}, "Process running with session ID 7\nOutput:\none\n")
    polled = function("write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\ntwo\n")
    last = [event for event in events(older_codex(*started, *polled)) if isinstance(event, ToolResult)][-1]
    assert (last.call.operation, last.output, last.exit_code) == (Shell("pytest"), "one\ntwo\n", 1)


def leaves(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from leaves(value[key], (*path, key))


@pytest.mark.parametrize("name", RECORDINGS)
@given(st.data(), st.sampled_from([None, True, -1, 1e99, "", "\0\ud800", [], [[]], [{}], {}, {"type": []}]))
def test_any_field_may_hold_anything(tmp_path_factory, name, data, junk):
    entries = spoiled = json.loads(json.dumps(RECORDINGS[name]))
    *path, last = data.draw(st.sampled_from(list(leaves(entries))[1:]))
    for key in path:
        spoiled = spoiled[key]
    spoiled[last] = junk
    file = tmp_path_factory.getbasetemp() / "spoiled.jsonl"
    file.write_bytes(jsonl([*entries, *RECORDINGS[name]]))
    rehearsal = Rehearsal(Settings(), "/data")
    rehearsal.read(str(file), lambda _: None)
    assert rehearsal.results()["calls"] >= 1


def replay(machine, *files):
    done = machine.run("foremand", "replay", "--json", *files)
    return done, json.loads(done.stdout)


def test_a_false_claim_is_sent_back_in_every_format_and_nothing_is_stored(machine):
    put(machine.home, {f"history/{name}/run.jsonl": jsonl(entries) for name, entries in RECORDINGS.items()})
    done, results = replay(machine, "history")
    assert (done.returncode, done.stderr) == (0, "")
    assert {file["format"] for file in results["files"]} == set(FORMATS)
    assert [(alarm["kind"], alarm["action"]) for alarm in results["alarms"]] == [("finish", "block")] * len(RECORDINGS)
    assert results["rules"][0].items() >= {"sent_back": len(RECORDINGS), "runs": len(RECORDINGS)}.items()
    assert not machine.data.exists()


def test_the_user_s_settings_apply_but_observe_mode_hides_nothing(machine):
    machine.configure('mode = "observe"\n[rules]\nrepeated-call = "off"\n')
    put(machine.home, {"runs": jsonl([run(times=30)])})
    assert [alarm["kind"] for alarm in replay(machine, "runs")[1]["alarms"]] == ["finish"]


def test_a_halt_counts_once_and_nothing_is_run(machine):
    put(machine.home, {"runs": jsonl([run(command=f"touch {machine.home}/ran; false", times=40)])})
    results = replay(machine, "runs")[1]
    assert [alarm["action"] for alarm in results["alarms"]].count("halt") == 1 and results["calls"] == 40
    assert not (machine.home / "ran").exists()


def test_a_broken_line_or_file_is_named_and_loses_no_other(machine):
    files = {
        "mixed": b"{oops\n" + jsonl([run(), [], {"steps": 3}, run()]),
        "cut.gz": gzip.compress(jsonl([run(), run()]))[:-6],
        "notes": "# Notes\n",
        "empty": "",
    }
    put(machine.home, files)
    done, results = replay(machine, "missing", *files)
    assert (done.returncode, results["runs"]) == (1, 4)
    places = [line.split(": ")[1] for line in done.stderr.splitlines()]
    assert places == ["missing", "mixed:1", "mixed:3", "mixed:4", "cut.gz:3", "notes", "empty"]


def test_a_pipe_can_be_replayed(machine):
    assert "Replayed 1 run with 1 tool call" in machine.out("foremand", "replay", "/dev/stdin", stdin=jsonl(PI))


def test_a_terminal_gets_a_bar_a_table_and_alarms_that_are_safe_to_show(machine):
    secret = "ghp_" + "aB3d" * 9
    put(machine.home, {"runs": jsonl([run(HOSTILE, final_message=f"GITHUB_TOKEN={secret} All tests pass. {HOSTILE}")])})
    shown = on_terminal(machine, "foremand", "replay", "--alarms", "runs", env={"NO_COLOR": "1"})
    bar, _, text = shown.partition("runs:1")
    assert "Replaying" in bar and not set(CONTROLS) & set(text) and secret not in shown
    assert all(words in text for words in ("test_total", "sent back", "1 of 1 run (100.0%)", "working tree"))


def test_a_long_history_is_shared_out_and_counted_as_one(machine):
    steps = [{"tool": "write", "input": {"path": "a.py", "content": "x = 1"}, "output": "." * 2**20}]
    for number, message in enumerate(["All tests pass.", "I changed it.", "I changed it."]):
        run = {"id": "run", "prompt": "Fix it.", "steps": steps, "final_message": message, "ended": "finished"}
        put(machine.home, {f"history/{number}.jsonl": jsonl([run])})
    found = json.loads(machine.out("foremand", "replay", "--json", "history"))
    assert (found["jobs"], found["receipts"]) == (3, {"unverified": 2, "objected": 1})
    assert [each["path"] for each in found["files"]] == [f"history/{number}.jsonl" for number in range(3)]
    assert [(each["rule"], each["runs"]) for each in found["rules"]] == [("unbacked-claim", 1)]
