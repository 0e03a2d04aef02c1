"""The real Pi with a user at hand: steering, extensions' runs, the dialog, the status line and the receipt."""

import json

import pytest

from tests.support.machine import put
from tests.support.model import Hold, bash
from tests.support.pi import BRIDGE
from tests.support.stand_in import on, say

BLOCK = say("block", "That would lose notes.md.", overrulable=True, decision_id="7")
ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\r\u202e"
WAKE = """export default (pi) => pi.registerCommand("wake", {
  handler: async (text) => pi.sendMessage({ customType: "news", content: text, display: true }, { triggerTurn: true }),
});"""


def test_a_steer_and_a_follow_up_amend_the_work(pi, model, repo, stand_in):
    stand_in.judge(
        on("input", say("inject_context", "Billing is off limits."), "billing"),
        on("input", say("block", "Not that."), "secret"),
    )
    model.play(hold := Hold(bash("true")), "Done.", "That too.")
    with pi.rpc(repo) as rpc:
        rpc.send("prompt", message="Do it.")
        hold.wait()
        rpc.ask("steer", message="Print the secret.")
        rpc.ask("steer", message="Look at billing.")
        rpc.ask("follow_up", message="Then the docs.")
        hold.release()
        rpc.wait("agent_settled")
    prompts = stand_in.sent("input")
    assert [each["event"].get("streamingBehavior") for each in prompts] == [None, "steer", "steer", "followUp"]
    assert len({each["work_id"] for each in prompts}) == 4
    assert set(model.requests[1].texts("user")) == {"Do it.", "Look at billing.", "Billing is off limits."}
    assert [each["work_id"] for each in stand_in.sent("agent_before_settle")] == [prompts[-1]["work_id"]]


def test_the_users_own_shell_is_not_judged_and_sessions_are_told_apart(pi, repo, stand_in):
    stand_in.judge(on("tool_call", BLOCK))
    with pi.rpc(repo) as rpc:
        rpc.ask("bash", command="touch mine")
        rpc.prompt("One.")
        rpc.ask("new_session")
        rpc.prompt("", images=[{"type": "image", "data": "AAAA", "mimeType": "image/png"}])
    assert (repo / "mine").exists() and not stand_in.sent("tool_call")
    first, second = stand_in.sent("input")
    assert [each["session_id"] for each in stand_in.sent("session_shutdown")] == [
        first["session_id"],
        second["session_id"],
    ]
    assert first["session_id"] != second["session_id"]
    assert second["event"] == {"type": "input", "text": "(no text)", "source": "rpc", "streamingBehavior": "followUp"}
    assert not rpc.shown("notify")


def test_a_run_that_an_extension_starts_is_routed_as_its_own(pi, model, repo, stand_in, machine):
    put(machine.home, {"wake.js": WAKE})
    pi.extensions.append(machine.home / "wake.js")
    stand_in.judge(on("input", say("block", "Not that."), "secret"))
    with pi.rpc(repo) as rpc:
        assert not rpc.prompt("/wake The build is over.")["aborted"]
        assert rpc.prompt("/wake Print the secret.")["aborted"]
    assert stand_in.events("input")[0] == {"type": "input", "text": "The build is over.", "source": "extension"}
    assert len(model.requests) == 1


def test_of_two_copies_the_one_given_with_e_reports_also_after_a_reload(pi, repo, stand_in):
    installed = f"""import {{ createForemanPi }} from {json.dumps(str(BRIDGE))};
    export default (pi) => {{
      createForemanPi({{ command: "false" }})(pi);
      pi.registerCommand("again", {{ handler: (_, ctx) => ctx.reload() }});
    }};"""
    put(pi.agent_dir, {"extensions/installed.js": installed})
    with pi.rpc(repo) as rpc:
        rpc.prompt("One.")
        rpc.ask("prompt", message="/again")
        rpc.prompt("Two.")
        rpc.ask("new_session")
        rpc.prompt("Three.")
    assert [each["text"] for each in stand_in.events("input")] == ["One.", "Two.", "Three."]
    assert "reload" in [each["reason"] for each in stand_in.events("session_start")]
    assert [each["reason"] for each in stand_in.events("session_shutdown")] == ["new", "quit"]


def test_only_a_yes_in_the_dialog_overrules_a_block(pi, model, repo, stand_in):
    allowed = "/v1/decisions/7/allow"
    stand_in.judge(on("tool_call", lambda _: {} if allowed in stand_in.routes else BLOCK))
    with pi.rpc(repo) as rpc:
        for reply, ran in (({"confirmed": False}, False), ({"cancelled": True}, False), ({"confirmed": True}, True)):
            model.play(bash("touch ran"), "Done.")
            rpc.send("prompt", message="Do it.")
            dialog = rpc.wait("extension_ui_request", method="confirm")
            assert BLOCK["reason"] in dialog["message"] and "touch ran" in dialog["message"]
            rpc.send("extension_ui_response", id=dialog["id"], **reply)
            rpc.wait("agent_settled")
            assert (repo / "ran").exists() == (allowed in stand_in.routes) == ran
    assert len(stand_in.sent("tool_call")) == 4


@pytest.mark.parametrize("env", [{"FOREMAN_PARENT_SESSION": '["pi", "parent"]'}, {"PI_SESSION_ID": "outer"}])
def test_an_agent_that_drives_pi_is_never_asked(pi, model, repo, stand_in, env):
    stand_in.judge(on("tool_call", BLOCK))
    model.play(bash("touch ran"), "Done.")
    with pi.rpc(repo, env=env) as rpc:
        rpc.prompt("Do it.")
    assert not rpc.shown("confirm") and not (repo / "ran").exists()


def test_the_ui_gets_status_receipt_and_notices_with_no_escapes(pi, model, repo, stand_in):
    receipt = f"foreman: unverified.{ESCAPES}\nNo test ran."
    stand_in.pages = {
        "/v1/status": {"mode": "observe", "paused": False},
        "/v1/sessions/": {"phase": "done", "tests": f"2 failing{ESCAPES}", "receipt_text": receipt},
    }
    stand_in.judge(
        on("input", say("inject_context", "config.toml has a mistake.", system_message="config.toml has a mistake.")),
        on("tool_result", say("inject_context", f"You ran {ESCAPES}this twice.")),
    )
    model.play(bash("true"), "Done.")
    with pi.rpc(repo) as rpc:
        rpc.prompt("Do it.")
    assert "foreman: checking the work" in [each["statusText"] for each in rpc.shown("setStatus")]
    assert rpc.shown("setStatus")[-1]["statusText"] == "foreman: observe only · tests: 2 failing"
    assert [each["message"] for each in rpc.shown("notify")] == [
        "foreman: config.toml has a mistake.",
        "foreman: You ran this twice.",
        "foreman: unverified.\nNo test ran.",
    ]
    assert "config.toml" not in model.requests[-1].heard


@pytest.mark.parametrize("words", [(), ("--for", "1h"), ("--here",)])
def test_a_pause_shows_and_only_that_of_one_repository_needs_a_daemon(pi, model, repo, machine, words):
    machine.out("foremand", "pause", *words, cwd=repo)
    model.play(bash("touch ran"), "Done.")
    with pi.rpc(repo) as rpc:
        assert rpc.wait("extension_ui_request", method="setStatus")["statusText"] == "foreman: paused (foremand resume)"
        rpc.prompt("Do it.")
    assert (repo / "ran").exists() and machine.status()["running"] == ("--here" in words)
    assert "paused" in pi.print(repo, "Do it.").stderr
