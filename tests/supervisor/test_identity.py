"""Work, replay records and the one continuation."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

from tests.support.agent import FAILING, PASSING, Agent
from tests.support.waiting import daemon_pid

JOB = "Fix total so that the tests pass."
BOAST = "Fixed. All tests pass."


def failing(machine, send=None, session_id=None):
    agent = Agent(send or machine.hook, machine.repo(), session_id)
    agent.prompt(JOB)
    agent.bash("pytest -q | tail -3", FAILING)
    return agent


def finish(agent, message=BOAST, **extra):
    return agent.envelope({"type": "agent_before_settle", "last_assistant_message": message}, **extra)


def test_work_is_sent_back_once_then_halted_and_new_work_starts_over(shared):
    agent = failing(shared)
    first, second = agent.finish(BOAST), agent.finish(BOAST)
    assert first["action"] == "block" and "test_total" in first["reason"]
    assert f"foremand explain {first['decision_id']}" in first["reason"]
    assert second["action"] == "halt" and "test_total" in second["system_message"]
    agent.prompt("Have another go at making the tests pass.")
    agent.bash("pytest -q", FAILING, 1)
    assert agent.finish(BOAST)["action"] == "block"
    agent.bash("pytest -q", PASSING)
    assert agent.finish(BOAST) == {}


def test_an_event_id_replays_byte_for_byte_under_a_race(shared):
    body = finish(failing(shared), event_id="f1")
    with ThreadPoolExecutor(6) as pool:
        [answer] = set(pool.map(lambda _: shared.shim(body).stdout, range(6)))
    assert json.loads(answer)["action"] == "block"
    assert shared.shim(json.dumps(dict(reversed(body.items())), indent=2)).stdout == answer


def test_a_reused_identity_fails_and_changes_nothing(shared):
    api = shared.api()
    agent = failing(shared, api.hook)
    first = agent.finish(BOAST, event_id="f1")
    log = api.get("/v1/decisions?limit=1")
    for body, field in [
        (finish(agent, "Other words.", event_id="f1"), "event_id"),
        (agent.envelope({"type": "input", "text": "Something else."}), "work_id"),
    ]:
        status, answer = api.ask("POST", "/v1/hooks/pi", body)
        assert status == 409 and field in answer["detail"]
    assert api.get("/v1/decisions?limit=1") == log
    assert agent.finish(BOAST, event_id="f1") == first
    assert agent.finish(BOAST, event_id="f2")["action"] == "halt"


def test_a_repeated_prompt_renews_nothing_even_when_it_is_an_older_one(shared):
    agent = failing(shared)
    older = agent.envelope({"type": "input", "text": f" {JOB}\n"})
    agent.prompt("Now make the tests pass for real.")
    agent.bash("pytest -q", FAILING, 1)
    assert agent.finish(BOAST)["action"] == "block"
    assert shared.hook(older) == {}
    assert agent.finish(BOAST)["action"] == "halt"


def test_a_steer_amends_the_job_and_keeps_its_facts(shared):
    agent = failing(shared)
    agent.prompt("Also keep the function's name as it is, because other code imports it.", streamingBehavior="steer")
    assert "test_total" in agent.finish(BOAST)["reason"]


def test_a_message_from_an_extension_in_mid_run_renews_no_allowance(shared):
    agent = failing(shared)
    agent.finish(BOAST)
    agent.prompt("A child has finished.", streamingBehavior="steer", source="extension")
    assert agent.finish(BOAST)["action"] == "halt"


def test_a_run_that_failed_is_not_continued(shared):
    agent = failing(shared)
    assert shared.hook(agent.envelope({"type": "agent_before_settle", "outcome": "error"})) == {}
    assert agent.finish(BOAST)["action"] == "block"


def test_sessions_are_separate_by_client_and_id(shared):
    agent = failing(shared)
    twin = agent.envelope({"type": "onYield", "last_assistant_message": "I looked around."})
    assert shared.hook(twin, "pi-durable") == {}
    assert Agent(shared.hook, agent.cwd).finish("I looked around.") == {}
    assert agent.finish(BOAST)["action"] == "block"


def test_state_survives_shutdown_resume_and_a_kill(machine):
    agent = failing(machine)
    first = machine.shim(finish(agent, event_id="f1")).stdout
    machine.hook(agent.envelope({"type": "session_shutdown", "reason": "quit"}))
    os.kill(daemon_pid(machine), signal.SIGKILL)
    machine.hook(agent.envelope({"type": "session_start", "reason": "resume"}))
    assert machine.shim(finish(agent, event_id="f1")).stdout == first
    assert agent.finish(BOAST, event_id="f2")["action"] == "halt"


def test_a_resent_request_is_not_judged_twice(shared):
    api = shared.api()
    body, headers = finish(failing(shared)), {"x-foreman-request": "r1"}
    first = api.ask("POST", "/v1/hooks/pi", body, headers)
    assert first[1]["action"] == "block"
    assert api.ask("POST", "/v1/hooks/pi", body, headers | {"x-foreman-resent": "1"}) == first


def test_state_survives_leaving_memory(shared):
    api = shared.api()
    agent = failing(shared, api.hook)
    agent.finish(BOAST)
    for _ in range(140):
        api.hook(Agent(None, agent.cwd).envelope({"type": "session_start"}))
    assert agent.finish(BOAST)["action"] == "halt"
