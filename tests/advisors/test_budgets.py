import asyncio
import json
import time

import pytest

from foreman_daemon.core.events import Envelope, Prompt, SessionKey
from tests.support.agent import Agent, refused
from tests.support.decisions import Fault
from tests.support.office import STOCK, call


@pytest.mark.parametrize("setting", ["requests_per_work", "requests_per_session", "requests_per_day"])
def test_a_spent_budget_degrades_like_an_outage_and_says_so_once(guarded, mock, setting):
    guarded.machine.configure(f"[budgets]\n{setting} = 3\n{STOCK}")
    agent = guarded.agent()
    answers = [agent.bash(f"ls {number}") for number in range(12)]
    assert not any(map(refused, answers))
    (told,) = filter(None, answers)
    assert f"raise budgets.{setting}" in told["system_message"]
    write = call(agent)
    assert write["action"] == "block" and f"budgets.{setting}" in write["reason"] and "system_message" not in write
    assert "Trying again will not help" in write["reason"]
    assert agent.finish("I could not write anything.") == {}
    assert len(mock.requests) == 3
    guarded.machine.configure(f"[budgets]\n{setting} = 30\n{STOCK}")
    assert call(agent) == {}


def test_each_budget_is_renewed_in_its_own_time(office, mock, monkeypatch):
    office.machine.configure("[budgets]\nrequests_per_work = 1\nrequests_per_session = 2\nrequests_per_day = 3")
    agent = office.agent()
    agent.finish("It needs no change.")
    assert len(mock.requests) == 1
    for _ in range(2):
        agent.prompt("Now explain to me how the stock code works, in detail.")
    assert len(mock.requests) == 2
    for _ in range(2):
        office.agent()
    assert len(mock.requests) == 3
    assert "raise budgets.requests_per_day" in office.status().summary
    tomorrow = time.time() + 26 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    office.agent()
    assert len(mock.requests) == 4


def test_status_shows_requests_and_tokens(office):
    agent = office.agent()
    agent.finish("It needs no change.")
    agent.prompt("Now explain to me how the stock code works, in detail.")
    office.agent()
    assert office.budget(agent).model_dump() == {
        "work": {"requests": 1, "limit": 500, "tokens": 101},
        "session": {"requests": 3, "limit": 3000, "tokens": 303},
    }
    assert office.status().today.model_dump() == {"requests": 4, "limit": 10_000, "tokens": 404}


def test_parallel_sessions_and_their_retries_spend_exactly_the_budget(office, mock):
    office.machine.configure("[budgets]\nrequests_per_day = 7")
    mock.faults = [Fault(500, headers={"retry-after-ms": "1"})] * 2

    async def together():
        prompts = [Agent(None, office.repo).envelope({"type": "input", "text": "Fix it."}) for _ in range(16)]
        return await asyncio.gather(*map(office.hook, prompts))

    assert not any(refused(json.loads(answer)) for answer in office.run(together()))
    assert len(mock.requests) == 7 == office.status().today.requests


def test_a_request_whose_retry_the_budget_refuses_stays_on_the_record(office, mock):
    office.machine.configure("[budgets]\nrequests_per_work = 1")
    mock.faults = [Fault(500, headers={"retry-after-ms": "1"})]
    agent = office.agent()
    (asked,), (sent,) = office.detail.consultations, mock.requests
    assert asked.evidence == sent.state and "HTTP 500" in asked.error
    assert "raise budgets.requests_per_work" in agent.finish("It needs no change.")["system_message"]


def test_a_grandchild_spends_the_budget_of_its_top_session(office, mock):
    office.machine.configure("[budgets]\nrequests_per_work = 3")
    agent = office.agent()
    parent = SessionKey("pi", agent.id)
    for name in ("child", "grandchild", "one too many"):
        envelope = Envelope(SessionKey("pi", name), str(office.repo), Prompt("Look at the tests."), parent=parent)
        office.run(office.supervisor.judge(envelope, office.variables))
        parent = envelope.key
    assert len(mock.requests) == 3 == office.budget(agent).work.requests
