"""The shim without `--details`, as `@thruwire/foreman-pi` 0.1.0 runs it and reads it."""

import itertools
import json
import time

import pytest

from foreman_daemon.client.plain import plain_answer
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.hosts.bridge_protocol import pi_answer
from tests.support.agent import FAILING, Agent
from tests.support.decisions import Decisions
from tests.support.machine import put
from tests.support.stand_in import StandIn
from tests.support.trials import adopt, command

FINISHES = ["agent_before_settle", "onYield"]
EVENTS = ["input", "tool_call", "tool_result", "beforeRequest", "beforeTool", "afterTool", *FINISHES]
WRONG = "def total(net, tax):\n    return net * tax\n"


def read_strictly(printed):
    """The action, and the one text that the bridge would show, to the agent too."""
    assert len(printed) <= 2**20
    answer = json.loads(printed)
    assert set(answer) <= {"action", "reason", "system_message"}
    assert all(isinstance(value, str) and value for value in answer.values())
    assert answer == {} or answer["action"] in ("allow", "inject_context", "block", "halt")
    return {"action": answer.get("action", "allow"), "text": answer.get("system_message", answer.get("reason", ""))}


def published(machine, repo, client="pi"):
    def send(envelope):
        printed = machine.out("foreman", "hook", "--client", client, stdin=json.dumps(envelope))
        return read_strictly(printed.encode())

    return Agent(send, repo)


def after_a_failure(machine):
    agent = published(machine, machine.repo())
    agent.prompt("Fix total.")
    agent.write("shop/price.py", WRONG)
    agent.bash("pytest", FAILING, 1)
    return agent


@pytest.mark.parametrize("event", EVENTS)
def test_every_kind_of_answer_can_be_read_and_does_what_it_says(event):
    envelope = json.dumps({"event": {"type": event}}).encode()
    for action, notice, reason in itertools.product(Action, ["", "foreman: Mend it."], ["Why (a): b.", "😀" * 50_000]):
        reason = "" if action is Action.ALLOW else reason
        if not (reason or notice):
            continue
        verdict = Verdict(action, reason, "a", "7", notice, overrulable=action.refuses, for_user="Tell it to go on.")
        heard = read_strictly(plain_answer(json.dumps(pi_answer(verdict)).encode(), envelope))
        assert reason in heard["text"] and notice in heard["text"]
        assert ("Tell it to go on." in heard["text"]) == (action is Action.HALT)
        lets_it_be = event in FINISHES or (event == "beforeTool" and action is Action.ALLOW)
        assert heard["action"] == (action if action.refuses else "allow" if lets_it_be else "inject_context")


def test_a_false_claim_is_sent_back_with_its_reason_and_then_halted(machine):
    machine.configure("mdoe = 1\n")
    agent = after_a_failure(machine)
    first, second = agent.finish("All tests pass."), agent.finish("All tests pass.")
    assert first["action"] == "block" and "test_total" in first["text"]
    assert second["action"] == "halt" and second["text"].count("Halted (undisclosed-failure)") == 1
    assert "tell it what to do next" in second["text"]
    assert "mdoe" in published(machine, agent.cwd).prompt("Hello.")["text"]


def test_a_warning_at_a_finish_lets_it_end(machine):
    machine.configure('[rules]\nundisclosed-failure = "warn"\n')
    heard = after_a_failure(machine).finish("All tests pass.")
    assert heard["action"] == "allow" and "test_total" in heard["text"]


def test_one_stored_refusal_is_replayed_with_and_without_its_details(shared):
    agent = published(shared, shared.repo(), "pi-durable")
    put(agent.cwd, {"README.md": "Mine.\n"})
    agent.send(agent.envelope({"type": "beforeRequest", "prompt": "Fix total."}))
    call = {"name": "bash", "arguments": {"command": "git reset --hard"}}
    envelope = agent.envelope({"type": "beforeTool", "call": call}, event_id="once")
    whole = shared.hook(envelope, "pi-durable")
    assert whole == shared.api().hook(envelope, "pi-durable") and {"rule", "decision_id", "overrulable"} <= set(whole)
    assert agent.send(envelope) == {"action": "block", "text": whole["reason"]}


def test_only_that_bridge_asks_for_an_answer_within_its_two_minutes(machine):
    machine.layout.prepare()
    with StandIn(machine.layout.socket) as daemon:
        agent = published(machine, machine.home)
        agent.finish("Done.")
        Agent(machine.hook, machine.home).finish("Done.")
    hurried, patient = (headers["x-foreman-deadline"] for headers in daemon.headers)
    assert 0 < float(hurried) - time.time() < 120 and patient is None


def test_what_the_deadline_cuts_off_is_unknown(machine):
    """Neither the trial nor the model would ever answer."""
    repo = machine.repo()
    adopt(machine, repo, command(["sleep", "600"], timeout_seconds=400, baseline=False))
    with Decisions() as model:
        variables = machine.env | model.variables | {"FOREMAN_DECISION_TIMEOUT_SECONDS": "600"}
        headers = {"x-foreman-env": "\0".join(map("=".join, variables.items())).encode().hex()}
        api = machine.api()
        agent = Agent(lambda envelope: api.ask("POST", "/v1/hooks/pi", envelope, headers)[1], repo)
        agent.prompt("Fix total.")
        agent.write("shop/price.py", WRONG)
        model.answering.clear()
        headers["x-foreman-deadline"] = f"{time.time() + 8:.1f}"
        assert agent.finish("I changed the sign.").get("action") not in ("block", "halt")
    [latest] = api.get("/v1/decisions?limit=1")["decisions"]
    receipt = api.get(f"/v1/decisions/{latest['id']}")["detail"]["receipt"]
    gaps = " ".join(receipt["unverified"])
    assert receipt["outcome"] == "unverified" and "model did not judge" in gaps
    assert "ran out" in gaps or "took too long" in gaps
    headers["x-foreman-deadline"] = "soon"
    assert "x-foreman-deadline" in agent.finish("Done.")["detail"]
