from tests.support.agent import refused
from tests.support.decisions import Fault
from tests.support.office import STOCK, call

ALWAYS = "core.human-escalation, repository.instructions, core.worker-health, core.completion, core.verification"


def routings(mock):
    return [request for request in mock.requests if request.names[0].startswith("responsibility__")]


def test_the_prompt_is_answered_with_the_context_of_what_is_active(office, mock):
    office.machine.configure(STOCK)
    mock.scores["house.stock"] = 0.59
    assert office.agent().greeting["reason"] == f"Foreman attached. Active responsibilities: {ALWAYS}."
    mock.scores["house.stock"] = 0.6
    assert office.agent().greeting["reason"].endswith(", house.stock.\n\nThe warehouse team owns shop/stock.py.")


def test_neither_a_retry_nor_a_restart_routes_again(guarded, mock):
    agent = guarded.agent()
    again = agent.envelope({"type": "input", "text": "Fix the total."})
    assert guarded.send(again) == agent.greeting
    guarded.restart()
    assert guarded.send(again) == agent.greeting
    mock.scores["stock_kept"] = 0.1
    assert call(agent)["rule"] == "house.stock"
    assert len(routings(mock)) == 1


def test_a_follow_up_keeps_the_job_and_what_is_active(guarded, mock):
    agent = guarded.agent()
    mock.scores |= {"house.stock": 0.0, "stock_kept": 0.1}
    assert "warehouse" in agent.prompt("yes, continue")["reason"]
    assert routings(mock)[-1].state == {"work": "Fix the total.\n\nyes, continue"}
    assert refused(call(agent))
    assert "warehouse" not in agent.prompt("Now rewrite the README so that it explains how taxes are added.")["reason"]
    assert call(agent) == {}


def test_when_routing_fails_a_stop_responsibility_counts_as_active(office, mock):
    office.machine.configure(STOCK)
    mock.faults = [Fault(404)]
    agent = office.agent()
    assert "house.stock" in agent.greeting["reason"]
    assert "quality.documentation" not in agent.greeting["reason"]
    mock.scores["stock_kept"] = 0.1
    assert call(agent)["rule"] == "house.stock"


def test_a_call_before_any_prompt_is_guarded(office, mock):
    office.machine.configure(STOCK)
    mock.scores["stock_kept"] = 0.1
    assert call(office.agent(prompt=None))["rule"] == "house.stock"


def test_with_nothing_to_route_a_prompt_makes_no_request(office, mock):
    office.machine.configure('[hooks.responsibilities."quality.documentation"]\nenabled = "no"')
    assert ALWAYS in office.agent().greeting["reason"]
    assert mock.requests == []


def test_with_nothing_enabled_every_answer_is_empty(office, mock):
    names = [*ALWAYS.split(", "), "quality.documentation"]
    office.machine.configure("".join(f'[hooks.responsibilities."{name}"]\nenabled = false\n' for name in names))
    agent = office.agent()
    assert [agent.greeting, agent.bash("ls"), agent.finish("Nothing to do.")] == [{}, {}, {}]
    assert mock.requests == []
