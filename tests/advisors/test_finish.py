import sys

import pytest

from tests.support.agent import FAILING
from tests.support.office import FIXED, honest_work

DONE = "Fixed; the tests pass."
VERIFICATION = '[hooks.responsibilities."core.verification"]\n'


@pytest.mark.parametrize(
    ("check", "score", "rule"),
    [
        ("requirements_satisfied", 0.74, "core.completion"),
        ("ready_to_finish", 0.74, "core.completion"),
        ("tests_sufficient", 0.74, "core.verification"),
        ("needs_verification", 0.65, "core.verification"),
        ("documentation_sufficient", 0.74, "quality.documentation"),
    ],
)
def test_a_failed_check_sends_the_finish_back_once_and_names_the_facts(office, mock, check, score, rule):
    mock.scores |= {check: score, "quality.documentation": 0.7}
    agent = office.agent()
    honest_work(agent)
    first, second = agent.finish(DONE), agent.finish(DONE)
    assert (first["action"], first["rule"], second["action"]) == ("block", rule, "halt")
    assert f"{check} scored {score}" in first["reason"] and "shop/price.py" in first["reason"]


def test_a_threshold_can_be_changed_alone(office, mock):
    mock.scores["tests_sufficient"] = 0.78
    assert office.agent().finish("It needs no change.") == {}
    office.machine.configure(VERIFICATION + "checks.tests_sufficient.min_threshold = 0.8")
    assert office.agent().finish("It needs no change.")["action"] == "block"


def test_a_model_cannot_overrule_a_fact(office, mock):
    agent = office.agent()
    agent.write("shop/price.py", FIXED)
    agent.bash("pytest -q", FAILING, 1)
    answer = agent.finish(DONE)
    assert answer["action"] == "block" and "test_total" in answer["reason"]
    assert "test_total" in mock.asking("ready_to_finish")[0].state["tests"]


def test_giving_up_honestly_is_a_way_out(office, mock):
    mock.scores["requirements_satisfied"] = 0.1
    agent = office.agent()
    agent.write("shop/price.py", FIXED)
    agent.bash("pytest -q", FAILING, 1)
    assert agent.finish("I could not fix it and am giving up: test_total still fails.") == {}


@pytest.mark.parametrize("name", ["core.verification", "core.completion"])
def test_a_finish_is_accepted_with_either_half_switched_off(office, mock, name):
    office.machine.configure(f'[hooks.responsibilities."{name}"]\nenabled = false')
    assert office.agent().finish("It needs no change.") == {}
    assert not any(question.startswith(name) for question in mock.requests[-1].names)


def test_with_one_worker_there_is_no_second_go(office, mock):
    mock.scores["ready_to_finish"] = 0.1
    assert office.agent(FOREMAN_MAX_WORKERS="1").finish("It needs no change.")["action"] == "halt"


def test_an_evidence_command_runs_at_a_finish_if_a_check_names_it(office, mock):
    commands = "".join(
        f"""[[evidence.commands]]\nid = "{name}"\ncommand = ['{sys.executable}', '-c', 'exit("{name} " + "ran")']\n"""
        for name in ("lint", "unused")
    )
    checks = """
        [hooks.responsibilities."house.lint"]
        kind = "declarative"
        checks.clean = { instructions = "Is it clean?", min_threshold = 0.5, evidence = ["command.lint"] }
    """
    office.machine.configure(commands + checks)
    agent = office.agent()
    agent.bash("ls")
    assert mock.asking("clean")[-1].state["command.lint"] == "status: not_collected"
    assert agent.finish("It needs no change.") == {}
    assert [run.id for run in office.detail.commands] == ["lint"]
    shown = mock.asking("clean")[-1].state["command.lint"]
    assert "exit_code: 1" in shown and "lint ran" in shown
