"""CI through a command of the user's, with a real daemon and real pushes."""

import json
import os
import signal
import time

import pytest

from tests.support.late import alerting, attention, checks, late, pushed, until_late
from tests.support.live import PRICE, RIGHT, SHOP, Live, published
from tests.support.machine import put
from tests.support.trials import adopt
from tests.support.waiting import daemon_pid, until, until_stopped

SCRIPT = 'echo "$1 $GIT_DIR" >> ~/asked; read -r status < ~/status; cat ~/says; exit $status'
CI = f"[ci]\ncommand = {json.dumps(['sh', '-c', SCRIPT, 'ci'])}\npoll_seconds = 0.2\n"


def says(machine, status, names=""):
    put(machine.home, {"says": names, "next": f"{status}\n"})
    os.replace(machine.home / "next", machine.home / "status")


def asked(machine):
    return path.read_text().split() if (path := machine.home / "asked").exists() else []


@pytest.fixture
def alerts(machine):
    says(machine, 8)
    return alerting(machine, CI)


def test_a_failure_is_told_once_to_each_and_stays_until_a_later_commit_passes(machine, alerts):
    agent = pushed(machine, repo := published(machine))
    receipt = agent.done()
    assert ". CI is running." in receipt["text"] and receipt["outcome"] == "verified"
    assert not receipt["needs_attention"] and checks(machine, repo, "HEAD")["ci"] == "running"
    secret = "ghp_" + "a1B2" * 9
    says(machine, 1, f"\ufeffe2e\r\n\r\nlint \x1b[31m{secret}\x07\r\n")
    ((kind, text),) = until(lambda: attention(agent))
    assert kind == "ci" and ": e2e and lint" in text and secret not in text and text.isprintable()
    assert checks(machine, repo, "HEAD")["ci"] == "failed" and "e2e" in machine.out("foremand", "status")
    assert [each["kind"] for each in until(alerts)] == ["ci"]
    assert "e2e" in agent.prompt("What next?")["reason"] and not agent.attempt("ls") and not agent.prompt("And?")

    says(machine, 8)
    agent.put(PRICE, RIGHT).run("git commit -qam Back && git push -q origin HEAD:other").done()
    says(machine, 0)
    until_late(agent, "passed")
    says(machine, 8)
    agent.ask("Push it to main.").run("git push -q").done()
    assert [kind for kind, _ in attention(agent)] == ["ci"]
    says(machine, 0)
    until(lambda: not attention(agent))
    assert (checks(machine, repo, "HEAD")["ci"], checks(machine, repo, "HEAD~")["ci"]) == ("passed", "failed")
    assert len(alerts()) == 1


def test_a_failure_before_the_finish_comes_with_a_call_and_is_on_the_receipt_beside_the_users_drafts(machine, alerts):
    put(repo := published(machine), {"draft.py": "x = 1\n"})
    time.sleep(0.05)
    agent = pushed(machine, repo)
    says(machine, 1, "e2e\n")
    until_late(agent, "failed")
    assert agent.attempt("ls")["action"] == "inject_context"
    receipt = agent.done()
    assert receipt["outcome"] == "failing" and "CI failed" in receipt["text"]
    assert [kind for kind, _ in attention(agent)] == ["ci"]
    assert "CI failed" in machine.out("foremand", "digest", "--since", "0s")


def test_a_watch_and_its_news_outlive_the_daemon_and_the_session_and_hold_no_environment(machine, alerts):
    machine.env["PRIVATE"] = "not-for-the-disk"
    machine.out("foremand", "start")
    agent = pushed(machine, repo := published(machine))
    agent.done()
    agent.send(agent.envelope({"type": "session_shutdown"}))
    os.kill(daemon_pid(machine), signal.SIGKILL)
    until_stopped(machine)
    assert not any(b"not-for-the-disk" in path.read_bytes() for path in machine.data.glob("foremand.db*"))
    says(machine, 1, "e2e\n")
    machine.out("foremand", "start")
    until(alerts)
    machine.out("foremand", "stop")
    heir = Live(machine, repo)
    assert "e2e" in machine.out("foremand", "log", "--json", "-s", heir.id)
    assert not heir.prompt("And?") and len(alerts()) == 1


def test_the_daemon_stays_only_while_a_watch_lasts(machine):
    says(machine, 8)
    machine.env["GIT_DIR"] = "/nowhere"
    machine.out("foremand", "start")
    del machine.env["GIT_DIR"]
    machine.configure(CI)
    pushed(machine, repo := published(machine)).done()
    machine.configure(f"{CI}[daemon]\nidle_exit_seconds = 0.5\n")
    until(lambda: len(asked(machine)) > 10)
    assert set(asked(machine)) == {machine.git(repo, "rev-parse", "HEAD").strip()}
    says(machine, 0)
    until_stopped(machine)
    assert checks(machine, repo, "HEAD")["ci"] == "passed"


def test_any_other_status_is_unknown_and_is_asked_again(machine, alerts):
    says(machine, 3)
    agent = pushed(machine, repo := published(machine))
    assert "status 3" in until_late(agent, "unknown")
    assert checks(machine, repo, "HEAD")["ci"] == "unknown" and not agent.done()["needs_attention"]
    says(machine, 0)
    until_late(agent, "passed")
    assert not alerts()


def test_only_a_push_that_went_through_is_watched_wherever_it_was_made(machine, alerts):
    repo, other = published(machine), published(machine)
    machine.git(other, "config", "remote.origin.fetch", "+refs/heads/main:refs/remotes/origin/main")
    time.sleep(1)  # git's log is in whole seconds.
    agent = pushed(machine, repo, "git push -q --dry-run; git push -q nowhere main")
    agent.done()
    assert not late(agent)
    agent.ask("Push the other project.").run(f"git -C {other} push -q origin HEAD:untracked").done()
    assert late(agent) == [("running", f"CI is running on {machine.git(other, 'rev-parse', 'HEAD')[:7]} (untracked).")]


def test_a_repositorys_own_command_runs_only_while_it_is_trusted(machine):
    says(machine, 8)
    agent = pushed(machine, published(machine, SHOP | {".foreman.toml": CI}))
    assert "CI" not in agent.done()["text"] and not late(agent)
    assert "~/asked" in machine.run("foremand", "trust", cwd=agent.cwd).stdout
    adopt(machine, repo := published(machine), CI)
    agent = pushed(machine, repo)
    until(lambda: asked(machine))
    machine.out("foremand", "trust", "--revoke", cwd=repo)
    assert "no longer ask" in until_late(agent, "unknown")


def test_a_missing_gh_is_named_once_and_in_doctor(machine):
    folders = machine.env["PATH"].split(":")
    machine.env["PATH"] = ":".join(each for each in folders if not os.path.exists(f"{each}/gh"))
    if machine.run("/bin/sh", "-c", "command -v git").returncode:
        pytest.skip("git and gh are in one folder")
    machine.configure("[ci]\ngithub = true\n")
    agent = pushed(machine, published(machine))
    assert agent.done()["outcome"] == "verified" and not agent.prompt("What next?")
    assert machine.out("foremand", "log", "--json", "-s", agent.id).count("`gh` is not on PATH") == 1
    assert machine.run("foremand", "doctor").stdout.count("`gh` is not on PATH") == 1


def test_init_offers_it_and_yes_does_not_switch_it_on(shared):
    repo = shared.repo({"Makefile": "test:\n\tuname\n"})
    shared.git(repo, "remote", "add", "origin", "git@github.com:ann/shop.git")
    assert "`github = true`" in shared.out("foremand", "init", "--yes", cwd=repo)
    assert "[ci]" not in (repo / ".foreman.toml").read_text()
