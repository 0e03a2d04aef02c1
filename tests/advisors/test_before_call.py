"""Stop and escalate responsibilities."""

import asyncio
import threading

import pytest

from foreman_daemon.advisors import tree
from foreman_daemon.core.responsibilities import BUILT_IN_CHECKS
from tests.support.agent import refused
from tests.support.decisions import Fault
from tests.support.office import STOCK, call, honest_work, result


def test_a_failed_check_refuses_the_call_its_result_and_the_finish(guarded, mock):
    mock.scores["stock_kept"] = 0.69
    agent = guarded.agent()
    answers = [call(agent), result(agent), agent.finish("Stopping here."), agent.finish("Stopping here.")]
    assert [answer["action"] for answer in answers] == ["block", "block", "block", "halt"]
    for words in ("house.stock", "shop/new.py", "stock_kept scored 0.69; it needs 0.7", "Leave shop/stock.py alone."):
        assert words in answers[0]["reason"]


def test_escalate_refuses_a_call_and_halts_after_one(guarded, mock):
    guarded.machine.configure(STOCK.replace('"stop"', '"escalate"'))
    mock.scores["stock_kept"] = 0.1
    agent = guarded.agent()
    assert [call(agent)["action"], result(agent)["action"]] == ["block", "halt"]
    assert guarded.agent().finish("Stopping here.")["action"] == "halt"


def test_a_write_is_asked_about_once_and_a_read_never(guarded, mock):
    mock.scores["stock_kept"] = 0.7
    agent = guarded.agent()
    assert [agent.bash("ls -l | head"), agent.tool("read", {"path": "shop/stock.py"}), agent.write("a.py", "")] == [
        {}
    ] * 3
    assert len(mock.asking("stock_kept")) == 1


def test_a_command_is_judged_again_only_if_it_changed_the_tree(guarded, mock):
    agent = guarded.agent()
    assert agent.bash("./tidy.sh") == {}
    assert len(mock.asking("stock_kept")) == 1
    assert call(agent, "bash", command="./tidy.sh") == {}
    (guarded.repo / "shop/stock.py").write_text("gone = True\n")
    mock.scores["stock_kept"] = 0.1
    assert result(agent, "bash", command="./tidy.sh")["action"] == "block"
    assert "+gone = True" in mock.asking("stock_kept")[-1].state["git_diff"]


def test_with_the_model_down_reads_run_writes_are_refused_and_the_finish_ends(guarded, mock):
    agent = guarded.agent()
    mock.fault = Fault(503, headers={"retry-after-ms": "1"})
    assert agent.bash("ls") == {}
    answer = call(agent)
    assert answer["action"] == "block"
    assert "house.stock" in answer["reason"] and "HTTP 503" in answer["reason"]
    finish = agent.finish("I could not write anything.")
    assert not refused(finish)
    assert "house.stock" in finish["system_message"]


def test_with_the_model_down_and_no_stop_responsibility_nothing_is_said(office, mock):
    agent = office.agent()
    mock.fault = Fault(404)
    assert [*honest_work(agent), agent.finish("Fixed; the tests pass.")] == [{}, {}, {}]
    assert "unavailable" in office.status().summary


@pytest.mark.parametrize(
    "variables",
    [{"FOREMAN_DECISION_PROVIDER": "opnai"}, {"TYPESAFE_API_KEY": "two words"}, {"TYPESAFE_BASE_URL": "nowhere"}],
)
def test_a_mistake_in_the_variables_fails_closed_and_is_named(guarded, mock, variables):
    answer = call(guarded.agent(**variables))
    assert answer["action"] == "block"
    assert next(iter(variables)) in answer["reason"]
    assert mock.requests == []


def test_a_crash_while_gathering_evidence_fails_closed(guarded, monkeypatch):
    agent = guarded.agent()
    monkeypatch.delattr("foreman_daemon.advisors.tree.TreeExcerpts.diff")
    assert "internal error" in call(agent)["reason"]


def test_no_session_waits_for_anothers_evidence(guarded, monkeypatch):
    both, look = threading.Barrier(2, timeout=30), tree.changes_since
    event = {"type": "tool_call", "toolName": "write", "input": {"path": "a.py", "content": ""}}
    guarded.machine.configure(
        STOCK + "".join(f'[hooks.responsibilities."{name}"]\nenabled = false\n' for name in BUILT_IN_CHECKS)
    )
    calls = [guarded.agent().envelope(event) for _ in range(2)]
    monkeypatch.setattr(tree, "changes_since", lambda *given: (both.wait(), look(*given))[1])

    async def together():
        return await asyncio.gather(*map(guarded.hook, calls))

    assert guarded.run(together()) == [b"{}", b"{}"]


def test_the_user_can_overrule_a_refusal(guarded, mock):
    mock.scores["stock_kept"] = 0.1
    agent = guarded.agent()
    guarded.run(guarded.supervisor.allow(int(call(agent)["decision_id"])))
    assert [call(agent), result(agent)] == [{}, {}]
    assert refused(call(agent))


def test_a_warning_and_its_grace_period_do_not_outrank_a_stop(guarded, mock):
    mock.scores["worker_stuck"] = 0.99
    agent = guarded.agent()
    assert agent.bash("ls")["action"] == "inject_context"
    mock.scores["stock_kept"] = 0.1
    assert call(agent)["rule"] == "house.stock"


def test_observe_mode_records_a_stop_and_lets_the_call_run(guarded, mock):
    guarded.machine.configure('mode = "observe"\n' + STOCK)
    mock.scores["stock_kept"] = 0.1
    assert call(guarded.agent()) == {}
    assert (guarded.detail.withheld, guarded.detail.findings[0].rule) == ("block", "house.stock")
