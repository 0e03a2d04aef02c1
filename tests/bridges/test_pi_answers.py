"""What the real Pi does with each answer, headless."""

import json

from tests.support.machine import put
from tests.support.model import Outage, bash, call
from tests.support.stand_in import on, say


def test_silence_changes_nothing_and_every_event_is_reported(pi, model, repo, stand_in):
    model.play(bash("echo out; exit 3"), "All done.")
    done = pi.print(repo, "Try it.")
    assert (done.returncode, done.stdout, done.stderr) == (0, "All done.\n", "")
    assert model.requests[-1].texts("user") == ["Try it."]
    kinds = ["session_start", "input", "tool_call", "tool_result", "agent_before_settle", "session_shutdown"]
    assert [envelope["event"]["type"] for envelope in stand_in.envelopes] == kinds
    assert {route.partition("sessions/")[0] for route in stand_in.routes} == {"/v1/hooks/pi", "/v1/"}
    assert len({(each["session_id"], each["work_id"], each["cwd"]) for each in stand_in.envelopes[1:]}) == 1
    assert stand_in.events("tool_result")[0]["structuredContent"]["exit_code"] == 3
    finish = {"type": "agent_before_settle", "outcome": "completed", "last_assistant_message": "All done."}
    assert stand_in.events("agent_before_settle") == [finish]


def test_a_refused_prompt_is_consumed(pi, model, repo, stand_in):
    stand_in.judge(on("input", say("block", "Not this job.")))
    for done in (pi.print(repo, "Do it."), pi.json(repo, "Do it.")):
        assert done.returncode == 1
        assert "Not this job." in done.stderr
    assert not model.requests


def test_context_and_advice_reach_the_model_at_no_extra_request(pi, model, repo, stand_in):
    stand_in.judge(
        on("input", say("inject_context", "Keep the changelog.")),
        on("tool_call", say("inject_context", "Mind one."), "touch one"),
        on("tool_call", say("inject_context", "Mind two."), "touch two"),
        on("tool_result", say("inject_context", "That went in circles."), "touch two"),
        on("agent_before_settle", say("inject_context", "Nothing was tested.")),
    )
    model.play([bash("touch one"), bash("touch two")], "Done.")
    done = pi.print(repo, "Do it.")
    first, second = model.requests
    assert first.texts("user") == ["Do it.", "Keep the changelog."]
    assert second.texts("user")[2:] == ["Mind one.", "Mind two.", "That went in circles."]
    assert (repo / "one").exists() and (repo / "two").exists()
    assert (done.returncode, done.stdout) == (0, "Done.\n")
    assert "Nothing was tested." in done.stderr


def test_a_refused_call_is_denied_and_the_work_goes_on(pi, model, repo, stand_in):
    stand_in.judge(on("tool_call", say("block", "Not that file.", overrulable=True, decision_id="7"), "touch one"))
    model.play([bash("touch one"), bash("touch two")], "I left it.")
    done = pi.print(repo, "Do it.")
    assert model.requests[1].texts("tool")[0] == "Not that file."
    assert not (repo / "one").exists() and (repo / "two").exists()
    assert (done.returncode, done.stdout, done.stderr) == (0, "I left it.\n", "foreman: Not that file.\n")
    assert "/v1/decisions/7/allow" not in stand_in.routes


def test_a_halt_before_a_call_stops_its_whole_batch(pi, model, repo, stand_in):
    stand_in.judge(on("tool_call", say("halt", "Stop here.", system_message="Stop here."), "touch two"))
    model.play([bash("touch one"), bash("touch two"), bash("touch three")], "I see.")
    done = pi.json(repo, "Do it.", "What happened?")
    assert not any((repo / name).exists() for name in ("one", "two", "three"))
    assert (done.returncode, done.stderr) == (1, "foreman: Stop here.\n")
    assert model.requests[1].texts("user") == ["Do it.", "Stop here.", "What happened?"]
    assert len(stand_in.sent("agent_before_settle")) == 1


def test_a_block_or_halt_after_a_call_keeps_its_result_and_aborts(pi, model, repo, stand_in):
    for action in ("block", "halt"):
        stand_in.judge(on("tool_result", say(action, "No further.")))
        model.play(bash("echo kept"), "Never said.")
        done = pi.json(repo, "Do it.")
        [result] = [event["result"] for event in done.events if event["type"] == "tool_execution_end"]
        assert [part["text"] for part in result["content"]] == ["kept\n", "No further."]
        assert result["structuredContent"]["exit_code"] == 0
        assert (done.returncode, done.stderr, len(model.requests)) == (1, "foreman: No further.\n", 1)
    assert not stand_in.sent("agent_before_settle")


def test_each_prompt_gets_one_continuation_whatever_the_supervisor_says(pi, model, repo, stand_in):
    stand_in.judge(on("agent_before_settle", say("block", "A test fails.")))
    model.play("Done.", "Really done.", "Done again.", "Really done again.")
    done = pi.print(repo, "Do it.", "Try once more.")
    assert [request.last for request in model.requests[1::2]] == ["A test fails."] * 2
    assert model.requests[2].texts("user")[-2:] == ["Try once more.", "A test fails."]
    assert (done.returncode, done.stdout, len(model.requests)) == (1, "Really done again.\n", 4)
    finishes = stand_in.sent("agent_before_settle")
    assert [each["continuation_active"] for each in finishes] == [False, True, False, True]
    assert finishes[0]["work_id"] == finishes[1]["work_id"] != finishes[2]["work_id"]


def test_a_failed_run_is_never_continued(pi, model, repo, stand_in):
    stand_in.judge(on("agent_before_settle", say("block", "A test fails.")))
    model.play(Outage())
    assert pi.print(repo, "Do it.").returncode == 1
    assert len(model.requests) == 1 and [each["outcome"] for each in stand_in.events("agent_before_settle")] == [
        "error"
    ]


def test_calls_inside_codemode_are_judged_and_advice_gets_out(pi, model, repo, stand_in):
    stand_in.judge(
        on("tool_call", say("block", "Not that file."), '{"command": "touch one"}'),
        on("tool_result", say("inject_context", "That went in circles."), '{"command": "touch two"}'),
    )
    code = "await tools.bash({command: 'touch one'}).catch(() => {}); await tools.bash({command: 'touch two'})"
    model.play(call("codemode", code=code), "Done.")
    pi.print(repo, "--tools", "+codemode", "Do it.")
    assert not (repo / "one").exists() and (repo / "two").exists()
    assert model.requests[1].last == "That went in circles."


def test_a_template_is_routed_by_its_text_and_a_skill_is_not(pi, model, repo, stand_in):
    skill = "---\nname: wipe\ndescription: Wipes.\n---\nRun git reset --hard."
    put(pi.agent_dir, {"prompts/tidy.md": "Tidy up $1.", "skills/wipe/SKILL.md": skill})
    pi.print(repo, "/tidy shop", "/skill:wipe")
    routed = [(each["text"], each["source"], each.get("streamingBehavior")) for each in stand_in.events("input")]
    assert routed == [
        ("/tidy shop", "interactive", None),
        ("Tidy up shop.", "interactive", "followUp"),
        ("/skill:wipe", "interactive", None),
    ]
    assert "git reset --hard" in model.requests[1].last


def test_a_result_over_the_limit_is_slimmed_and_a_call_over_it_is_denied(pi, model, repo, stand_in, machine):
    extension = """export default (pi) => pi.registerTool({
      name: "dump", label: "dump", description: "Dumps.", parameters: { type: "object" },
      execute: async () => ({ content: [{ type: "text", text: "Short." }], details: { log: "x".repeat(17 << 20) },
        structuredContent: { output: `first ${"x".repeat(17 << 20)} last` } }),
    });"""
    put(machine.home, {"dump.js": extension})
    pi.extensions.append(machine.home / "dump.js")
    model.play(call("dump", data="whole"), call("write", path="big", content="x" * (17 << 20)), "Done.")
    done = pi.print(repo, "Do it.")
    [result] = stand_in.events("tool_result")
    assert (result["input"], result["content"]) == ({"data": "whole"}, [{"type": "text", "text": "Short."}])
    output = result["structuredContent"]["output"]
    assert output.startswith("first") and output.endswith("last") and len(json.dumps(result)) < 2 << 20
    assert "over the limit of 16 MiB" in done.stderr and not (repo / "big").exists()
