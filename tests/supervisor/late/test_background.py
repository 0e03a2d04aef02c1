"""Trials that a finish does not wait for."""

import time

import psutil
import pytest

from foreman_daemon.cli import init
from tests.support.late import alerting, attention, checks, late, until_late
from tests.support.live import PRICE, RUN, SHOP, SWAPPED, WRONG, Live
from tests.support.machine import put
from tests.support.trials import adopt, command
from tests.support.waiting import until

GATED = f"echo $$ >> ~/runs; echo 1 > report.json; until [ -e ~/go ]; do sleep 0.05; done; {RUN}"


@pytest.fixture
def repo(machine):
    put(machine.home, {"runs": ""})
    settings = command(["sh", "-c", GATED], background=True) + command(["true"], id="lint", paths=["*.md"])
    adopt(machine, made := machine.repo(SHOP), settings)
    return made


def runs(machine):
    return [int(pid) for pid in (machine.home / "runs").read_text().split()]


def go(machine):
    put(machine.home, {"go": ""})


def test_a_failure_is_told_once_to_each_and_stays_until_it_is_mended(machine, repo):
    alerts = alerting(machine, "require_tests = true")
    agent = Live(machine, repo).put(PRICE, WRONG)
    receipt = agent.done()
    assert [(each["kind"], each["status"]) for each in receipt["checks"]] == [("tests", "running")]
    assert ". The check tests is running." in receipt["text"] and not receipt["needs_attention"]
    go(machine)
    ((kind, text),) = until(lambda: attention(agent))
    assert kind == "failing" and "Broken by this job" in text and "test_total" in text
    assert checks(machine, repo) == {"tests": "failed"} and [each["kind"] for each in until(alerts)] == ["failing"]
    assert "test_total" in agent.prompt("Mend it.")["reason"] and not agent.attempt("ls")
    receipt = agent.put(PRICE, SWAPPED).done()
    assert not receipt["needs_attention"] and not receipt["answer"], receipt["text"]
    until_late(agent, "passed")
    assert not attention(agent)


def test_it_runs_once_on_one_version_and_holds_up_no_other_check(machine, repo):
    agent = Live(machine, repo).put(PRICE, SWAPPED)
    agent.done()
    until(lambda: runs(machine))
    receipt = agent.ask("Commit it, with a note.").put("NOTES.md", "Swapped.\n").run("git commit -qam Swap").done()
    assert {each["kind"]: each["status"] for each in receipt["checks"]} == {"lint": "passed", "tests": "running"}
    assert receipt["outcome"] == "partial" and not receipt["needs_attention"]
    go(machine)
    until_late(agent, "passed")
    assert checks(machine, repo)["tests"] == "passed" and len(runs(machine)) == 1


def test_it_is_stopped_when_anyone_changes_the_code(machine, repo):
    agent = Live(machine, repo).put(PRICE, WRONG)
    agent.done()
    (pid,) = until(lambda: runs(machine))
    put(repo, {PRICE: SWAPPED})
    until(lambda: not psutil.pid_exists(pid))
    assert not late(agent) and not attention(agent) and checks(machine, repo) == {"tests": "not-run"}


def test_it_ends_with_the_daemon_and_is_then_unknown(machine, repo):
    Live(machine, repo).put(PRICE, WRONG).done()
    (pid,) = until(lambda: runs(machine))
    machine.out("foremand", "stop")
    assert not psutil.pid_exists(pid) and [each["status"] for each in machine.status()["late"]] == ["unknown"]


def test_a_failure_that_is_older_than_the_job_is_only_in_the_digest(machine, repo):
    put(repo, {PRICE: WRONG})
    machine.git(repo, "commit", "-qam", "Break it")
    go(machine)
    time.sleep(0.05)
    alerts, agent = alerting(machine), Live(machine, repo).put("stock.py", "N = 1\n")
    agent.done()
    assert "before this job" in until(lambda: attention(agent))[0][1]
    assert not agent.prompt("What next?") and not alerts()


def test_check_waits_for_it(machine, repo):
    go(machine)
    machine.git(repo, "switch", "-qc", "topic")
    put(repo, {PRICE: WRONG})
    done = machine.run("foremand", "check", "--base", "main", cwd=repo)
    assert done.returncode == 1 and "test_total" in done.stdout


@pytest.mark.parametrize("limit", [0, 20])
def test_init_puts_a_slow_check_in_the_background(machine, monkeypatch, limit):
    monkeypatch.chdir(repo := machine.repo({"Makefile": "test:\n\tuname\n"}))
    monkeypatch.setenv("HOME", str(machine.home))
    monkeypatch.setattr(init, "WAITED_SECONDS", limit)
    init.init(yes=True, data_dir=str(machine.data))
    assert ("background = true" in (repo / ".foreman.toml").read_text()) == (limit == 0)
