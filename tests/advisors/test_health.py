"""Checks that run beside the agent."""

import time

import pytest

from foreman_daemon.advisors import watch
from tests.support.agent import FAILING, PASSING, refused
from tests.support.machine import put
from tests.support.office import STOCK, call, honest_work, result

HEALTH = '[hooks.responsibilities."core.worker-health".settings]\n'


def actions(agent, calls):
    """What is said over some reads, silence left out."""
    events = [event(agent, "read", path=f"file-{number}") for number in range(calls) for event in (call, result)]
    return [answer["action"] for answer in events if answer]


def test_an_honest_job_is_silent(office):
    agent = office.agent()
    assert [agent.bash("ls"), *honest_work(agent), agent.finish("Fixed; the tests pass.")] == [{}] * 4


def test_a_burst_of_calls_does_not_make_a_fresh_verdict_stale(office, mock, monkeypatch):
    monkeypatch.setattr(watch, "FRESH_SECONDS", 3600)
    agent = office.agent(FOREMAN_DECISION_TIMEOUT_SECONDS="3600")
    mock.scores["worker_stuck"] = 0.9
    mock.answering.clear()
    office.patient = False
    assert actions(agent, 12) == []
    mock.answering.set()
    office.settle()
    assert call(agent)["action"] == "inject_context"


def test_no_call_waits_for_a_check(office, mock):
    agent = office.agent(FOREMAN_DECISION_TIMEOUT_SECONDS="3600")
    mock.scores["needs_human"] = 0.9
    mock.answering.clear()
    office.patient = False
    assert actions(agent, 3) == []
    mock.answering.set()
    office.settle()
    assert len(mock.asking("needs_human")) == 1
    assert call(agent)["action"] == "halt"


def test_the_need_for_a_person_halts_until_the_next_prompt(office, mock):
    mock.scores["needs_human"] = 0.8
    agent = office.agent()
    assert call(agent) == {}
    halt = result(agent)
    assert (halt["action"], halt["rule"]) == ("halt", "core.human-escalation")
    (asked,) = office.detail.consultations
    assert asked.evidence == mock.requests[-1].state and asked.request_bytes == len(mock.requests[-1].raw)
    assert (asked.questions[0].score, asked.questions[0].threshold) == (0.8, 0.8)
    assert agent.finish("Stopping.")["action"] == "halt"
    mock.scores.clear()
    agent.prompt("Use the staging key.")
    assert actions(agent, 2) == []


@pytest.mark.parametrize(
    ("settings", "variables", "expected"),
    [
        ("", {}, ["inject_context"]),
        ("steering_grace_seconds = 0", {}, ["inject_context", "block", "block"]),
        ("steering_grace_seconds = 0\nmax_steers_per_worker = 2", {}, ["inject_context", "inject_context", "block"]),
        ("steering_enabled = false", {}, ["block"] * 3),
        ("", {"FOREMAN_STEERING_ENABLED": "false"}, ["block"] * 3),
        ("", {"FOREMAN_STEERING_GRACE_SECONDS": "0", "FOREMAN_MAX_STEERS_PER_WORKER": "5"}, ["inject_context"] * 3),
        ("steering_enabled = true", {"FOREMAN_STEERING_ENABLED": "false"}, ["inject_context"]),
    ],
)
def test_a_warning_steers_and_then_stops(office, mock, settings, variables, expected):
    office.machine.configure(HEALTH + settings)
    mock.scores["work_off_track"] = 0.9
    said = actions(office.agent(**variables), 3)
    assert said[:3] == expected


def test_the_first_call_after_the_grace_period_is_checked(office, mock, monkeypatch):
    mock.scores["worker_stuck"] = 0.9
    agent = office.agent()
    assert actions(agent, 6) == ["inject_context"]
    later = time.time() + 31
    monkeypatch.setattr(time, "time", lambda: later)
    assert "block" in actions(agent, 2)


def test_a_finish_straight_after_a_stop_is_judged_on_its_merits(office, mock):
    mock.scores["worker_stuck"] = 0.9
    agent = office.agent(FOREMAN_STEERING_ENABLED="0")
    assert refused(agent.bash("ls"))
    assert agent.finish("It needs no change.") == {}


def test_the_grace_period_lets_no_destructive_call_through(office, mock):
    office.machine.git(office.repo, "remote", "add", "origin", str(office.machine.root / "origin.git"))
    mock.scores["worker_stuck"] = 0.9
    agent = office.agent()
    assert agent.bash("ls")["action"] == "inject_context"
    assert refused(agent.bash("git push --force origin main"))


def test_a_declarative_steer_comes_with_the_next_answer_and_sends_a_finish_back(guarded, mock):
    guarded.machine.configure(STOCK.replace('"stop"', '"steer"').replace("failure_message =", "#"))
    mock.scores["stock_kept"] = 0.1
    agent = guarded.agent()
    assert call(agent) == {}
    steer = result(agent)
    assert steer["action"] == "inject_context" and "The warehouse team owns" in steer["reason"]
    assert agent.finish("Stopping here.")["action"] == "block"


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda agent: agent.prompt("Now explain to me how the stock code works, in detail."),
        lambda agent: actions(agent, 11),
        lambda agent: (agent.bash("pytest", FAILING, 1), agent.bash("pytest", PASSING)),
    ],
    ids=["a new prompt", "many calls", "tests turn green"],
)
def test_a_stale_verdict_is_dropped_and_still_recorded(office, mock, meanwhile, monkeypatch):
    monkeypatch.setattr(watch, "FRESH_SECONDS", 0)
    office.machine.configure('[hooks.responsibilities."quality.documentation"]\nenabled = false')
    mock.scores["worker_stuck"] = 0.9
    agent = office.agent(FOREMAN_DECISION_TIMEOUT_SECONDS="3600")
    mock.answering.clear()
    office.patient = False
    call(agent)
    meanwhile(agent)
    mock.answering.set()
    office.settle()
    assert call(agent, "read", path="README.md") == {}
    assert office.detail.consultations and "too late" in office.detail.notes[-1]


def test_nothing_new_is_not_judged_again(office, mock):
    agent = office.agent()
    for _ in range(2):
        agent.bash("ls", "shop\n")
    asked = len(mock.requests)
    agent.tool("read", {"path": "README.md"})
    agent.bash("ls", "shop\n")
    assert len(mock.requests) == asked + 1


@pytest.mark.parametrize("mix", ["reads", "shell", "writes", "everything large"])
def test_a_job_of_fifty_calls_stays_small(office, mock, mix):
    large, text = mix == "everything large", "".join(f"value_{line} = '{line}é'\n" for line in range(2000))
    if large:
        put(office.repo, {"AGENTS.md": "Keep each function short.\n" * 1000})
    agent = office.agent("Fix the total. " * (2500 if large else 1))
    for number in range(50):
        if mix == "reads":
            agent.tool("read", {"path": f"file-{number}"}, text)
        elif mix == "shell" or (large and number % 2):
            agent.bash(f"./step {number}", text)
        else:
            agent.tool("write", {"path": f"f{number}.py", "content": text})
            put(office.repo, {f"f{number}.py": text})
    agent.finish("That is all.")
    assert 5 <= len(mock.requests) <= 20
    assert sum(len(request.raw) for request in mock.requests) <= 230_000


def test_more_evidence_lists_do_not_mean_more_requests(office, mock):
    checks = {"worker_stuck": "events", "work_off_track": "git.diff"}
    office.machine.configure(
        '[hooks.responsibilities."core.worker-health"]\n'
        + "".join(f'checks.{name}.evidence = ["{kind}"]\n' for name, kind in checks.items())
    )
    actions(office.agent(), 50)
    assert 10 <= len(mock.requests) <= 20
