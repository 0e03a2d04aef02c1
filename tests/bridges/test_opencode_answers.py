"""The OpenCode bridge, with the real shim. tests/hosts/ has it in the real host."""

import json
from pathlib import Path

import pytest

from foreman_daemon.hosts.bridges import Bridge, bridge_path
from tests.support.stand_in import on, say
from tests.support.waiting import daemon_pid

SESSION = {"sessionID": "s"}
USE = SESSION | {"tool": "bash", "callID": "c"}
CALL = "tool.execute.before", USE, {"args": {"command": "make"}}
IDLE = "event", {"event": {"type": "session.idle", "properties": SESSION}}


def prompt(*parts):
    message = {"id": "m", "agent": "plan", "model": {"providerID": "p", "modelID": "m", "variant": "high"}}
    return (
        "chat.message",
        SESSION,
        {"message": message, "parts": [{"id": "p", "type": "text"} | each for each in parts]},
    )


def part(kind, **fields):
    properties = {"part": SESSION | {"type": kind, "messageID": "a", **fields}}
    return "event", {"event": {"type": "message.part.updated", "properties": properties}}


def step(text, *during):
    said = "experimental.text.complete", SESSION, {"text": text}
    return part("step-start"), said, *during, part("step-finish", reason="stop")


JOB = prompt({"text": "Fix it."})


@pytest.fixture
def play(machine):
    def played(*steps):
        argv = "node", Path(__file__).with_name("opencode_host.mjs"), bridge_path(Bridge.OPENCODE)
        did = json.loads(machine.out(*argv, stdin=json.dumps(steps)))
        return lambda name: [each for each in did if each["name"] == name]

    return played


def test_loading_it_starts_the_daemon(machine, play):
    play()
    assert daemon_pid(machine)


def test_a_send_back_leaves_at_once_keeps_the_users_agent_and_comes_only_once(stand_in, play):
    stand_in.judge(on("finish", say("block", "Test it.")))
    did = play(JOB, *step("Done."), prompt({"text": "Test it.", "synthetic": True}), *step("Still done."), IDLE)
    [sent] = did("prompt")
    assert sent["atOnce"] and [sent["body"][key] for key in ("agent", "variant", "noReply")] == ["plan", "high", True]
    assert [event["text"] for event in stand_in.events("prompt")] == ["Fix it."]
    assert [each.get("continuation_active") for each in stand_in.sent("finish")] == [None, True]


def test_after_a_lost_race_the_run_is_started_again(stand_in, play):
    stand_in.judge(on("finish", say("block", "Test it.")))
    assert [each["body"]["noReply"] for each in play(JOB, *step("Done."), IDLE, IDLE)("prompt")] == [True, False]


def test_a_summary_and_a_step_with_calls_are_no_finish(stand_in, play):
    summary = (
        "event",
        {"event": {"type": "message.updated", "properties": SESSION | {"info": {"id": "a", "summary": True}}}},
    )
    calling = step("Soon.", part("tool", state={"status": "pending"}))
    play(JOB, *calling, *step("Done."), summary, *step("So far."))
    assert [event["text"] for event in stand_in.events("finish")] == ["Done."]


def test_an_attached_file_is_left_out_and_a_prompt_in_mid_run_amends(stand_in, play):
    play(prompt({"text": "Read it."}, {"text": "Reset it.", "synthetic": True}), JOB, IDLE, JOB)
    heard = [(event["text"], event["amends"]) for event in stand_in.events("prompt")]
    assert heard == [("Read it.", False), ("Fix it.", True), ("Fix it.", False)]


def test_advice_reaches_the_model_and_a_failed_call_is_reported_once(stand_in, play):
    stand_in.judge(on("tool_call", say("inject_context", "Take care.")), on("prompt", say("inject_context", "Mind.")))
    failed = part("tool", **USE, state={"status": "error", "error": "No such file."})
    did = play(JOB, CALL, failed, failed, CALL, ("tool.execute.after", USE, {"output": "ok"}))
    assert did("tool.execute.after")[0]["output"]["output"] == "ok\n\nTake care."
    assert did("chat.message")[0]["output"]["parts"][-1]["text"] == "Mind."
    assert [event.get("error") for event in stand_in.events("tool_result")] == ["No such file.", None]


def test_a_broken_supervisor_refuses_calls_and_nothing_else(stand_in, play):
    stand_in.judge(lambda envelope: (500, {"detail": "no disk"}))
    did = play(JOB, CALL, *step("I could not."))
    assert "no disk" in did("tool.execute.before")[0]["error"]
    assert "error" not in did("chat.message")[0] and not did("prompt")
