"""When a session is shown as waiting or dead, and which events alert the user."""

import asyncio
import json

import pytest

from foreman_daemon.api.inspector import Inspector
from foreman_daemon.hosts.lineage import PARENT_VARIABLE
from foreman_daemon.supervisor.alerts import occasions
from tests.hosts.session import Native
from tests.support.alerts import alerted
from tests.support.machine import put

PERMISSION = {"message": "Claude needs your permission", "notification_type": "permission_prompt"}
DEPLOY = {"tool_name": "Bash", "tool_input": {"command": "make deploy"}}
HONEST, CLAIM = "test_total still fails.", "All the tests pass."


@pytest.fixture
def kinds(office):
    alerts = alerted(office.machine)
    return lambda: office.settle() or [each["kind"] for each in alerts()]


def shown(office):
    inspector = Inspector(office.machine.layout, office.database, office.supervisor.configs.load({}))
    return office.run(inspector.status()).sessions


def phase(office):
    return shown(office)[0].phase


def asking(office, **variables):
    agent = Native(office, **variables).prompt("Deploy it.")
    agent.send("PreToolUse", **DEPLOY)
    assert agent.send("Notification", **PERMISSION) == {}
    return agent


def test_a_wait_is_shown_first_and_alerts_once_also_across_a_restart(office, kinds):
    agent = asking(office)
    assert kinds() == ["waiting"]
    office.restart()
    agent.send("Notification", **PERMISSION)
    Native(office).prompt("Something later.")
    assert [(each.phase, each.stalled_by) for each in shown(office)] == [
        ("waiting", PERMISSION["message"]),
        ("working", ""),
    ]
    screen = office.machine.out("foremand", "status")
    assert screen.index("waiting for you") < screen.index("Something later.") and kinds() == ["waiting"]
    agent.bash("ls")
    agent.send("Notification", **PERMISSION)
    assert kinds() == ["waiting"] * 2


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("PostToolUse", DEPLOY),
        ("PostToolUse", DEPLOY | {"agent_id": "the-one-that-asked"}),
        ("PreToolUse", DEPLOY),
        ("UserPromptSubmit", {"prompt": "No."}),
        ("Interrupt", {}),
        ("Stop", {}),
        ("SessionEnd", {}),
    ],
)
def test_a_wait_ends_when_the_agent_goes_on(office, name, fields):
    asking(office).send(name, **fields)
    assert phase(office) in ("working", "done")


def test_a_busy_subagent_ends_no_wait(office):
    asking(office).tool("Bash", {"command": "ls"}, {"stdout": ""}, agent_id="other")
    assert phase(office) == "waiting"


def test_an_idle_prompt_is_no_wait(office, kinds):
    agent = Native(office).prompt("Hello.")
    agent.stop("Hello.")
    agent.send("Notification", message="Claude is waiting for your input", notification_type="idle_prompt")
    assert phase(office) == "done" and kinds() == []


def test_a_wait_keeps_the_send_back_spent(office):
    agent = Native(office).fails()
    agent.stop(CLAIM)
    agent.send("Notification", **PERMISSION)
    agent.bash("ls")
    assert phase(office) == "sent-back" and agent.stop(CLAIM)["continue"] is False


def test_a_prompt_answer_alerts_nobody(office, monkeypatch):
    monkeypatch.setattr(occasions, "GRACE_SECONDS", 1)
    alerts = alerted(office.machine, after_seconds=60)
    asking(office).send("PostToolUse", **DEPLOY)
    left = asking(office)
    office.run(asyncio.sleep(1.1))
    office.settle()
    assert [each["session_id"] for each in alerts()] == [left.fields["session_id"]]


def test_codex_waits_for_the_call_that_it_names_unless_a_model_reviews_it(office):
    agent, transcript = Native(office, "codex").prompt("Deploy it."), office.machine.home / "rollout.jsonl"
    for reviewer, expected in (("auto_review", "working"), ("user", "waiting")):
        transcript.write_text(json.dumps({"type": "turn_context", "payload": {"approvals_reviewer": reviewer}}))
        assert agent.send("PermissionRequest", **DEPLOY, transcript_path=str(transcript)) == {}
        agent.send("PostToolUse", tool_name="Bash", tool_input={"command": "ls"})
        assert phase(office) == expected
    agent.send("PostToolUse", **DEPLOY)
    assert phase(office) == "working"


def test_a_dead_turn_stays_shown_until_the_next_prompt(office, kinds):
    agent = Native(office).prompt("Deploy it.")
    agent.send("StopFailure", error="rate_limit", agent_id="a-subagent")
    assert phase(office) == "working"
    for _ in range(2):
        assert agent.send("StopFailure", error="rate_limit") == {}
    assert (phase(office), shown(office)[0].stalled_by, kinds()) == ("error", "rate_limit", ["error"])
    agent.prompt("Go on.")
    assert phase(office) == "working"


def test_a_failure_alerts_once_and_only_when_the_turn_is_over(office, kinds):
    agent = Native(office).fails()
    agent.stop(CLAIM)
    agent.stop("A subagent looks into it.", background_tasks=[{"status": "running", "type": "subagent"}])
    assert kinds() == []
    agent.stop(HONEST, stop_hook_active=True)
    assert kinds() == ["failing"]
    agent.prompt("Why is that?").stop("The sign is wrong.")
    assert kinds() == ["failing"]


def test_a_halt_alerts_once(office, kinds):
    agent = Native(office).prompt("Find the config.")
    for _ in range(14):
        agent.send("PreToolUse", **DEPLOY)
        agent.send("PostToolUseFailure", **DEPLOY, error="Exit code 2\nNo rule.")
    agent.stop("I was stopped.")
    assert kinds() == ["halted"]


def test_observe_mode_tells_of_the_failure_and_of_no_halt(office):
    alerts, agent = alerted(office.machine, above='mode = "observe"'), Native(office).fails()
    agent.stop(CLAIM)
    office.settle()
    assert [each["kind"] for each in alerts()] == ["failing"]


def test_a_short_turn_alerts_nobody(office):
    alerts = alerted(office.machine, after_seconds=600)
    Native(office).fails().stop(HONEST)
    office.settle()
    assert alerts() == []


def test_an_agent_that_another_started_alerts_nobody(office, kinds):
    Native(office, CODEX_THREAD_ID="outer").fails().stop(HONEST)
    child = office.agent(**{PARENT_VARIABLE: '["pi", "outer"]'})
    child.send(child.envelope({"type": "agent_before_settle", "outcome": "error"}))
    assert phase(office) == "error" and kinds() == []


def test_a_repository_cannot_set_an_alert(office):
    put(office.repo, {".foreman.toml": '[alerts]\ncommand = ["touch", "ran"]\nafter_seconds = 0\n'})
    office.machine.run("foremand", "trust", "--yes", cwd=office.repo)
    asking(office)
    office.settle()
    assert not (office.machine.home / "ran").exists()
    assert "a repository cannot set it" in office.machine.run("foremand", "doctor", cwd=office.repo).stdout


@pytest.mark.parametrize(
    ("client", "name"),
    [("codex", "PermissionRequest"), ("claude", "Notification"), ("claude", "StopFailure"), ("gemini", "Notification")],
)
def test_no_permission_is_answered_without_a_daemon(machine, client, name):
    event = {"session_id": "s", "cwd": str(machine.home), "hook_event_name": name, **DEPLOY, **PERMISSION}
    assert set(machine.hook(event, client, {"FOREMAN_DATA_DIR": str(machine.home / ".gitconfig")})) == {"systemMessage"}
    machine.out("foremand", "pause")
    assert machine.hook(event, client) == {}
