"""`foremand run`."""

import json
import signal
import subprocess

import pytest

from tests.crew.site import LINGER, answer
from tests.support.machine import put
from tests.support.model import bash, call
from tests.support.trials import UNITTEST, adopt, command, unit_test
from tests.support.waiting import until


def test_progress_goes_to_stderr_and_the_answer_to_stdout(site):
    site.script({"- check this": [bash("echo \x1b[2Ja\x1b]0b\x07"), answer("Fine.\x1b]0;title\x07")]})
    done = site.run("- check this")
    assert (done.returncode, done.stdout) == (0, "Fine.\\x1b]0;title\\x07\n")
    assert "bash echo a\\x1b]0b\\x07\n" in done.stderr and "finished" in done.stderr and "\x1b" not in done.stderr


def test_steps_that_come_in_a_burst_are_each_shown_once_and_in_order(site):
    site.script({"Count": [*(bash(f"echo {n}") for n in range(30)), answer()]})
    shown = [line for line in site.run("Count").stderr.splitlines() if line.startswith("bash")]
    assert shown == [f"bash echo {n}" for n in range(30)]


def test_a_named_agent_brings_its_prompt_tools_and_schema(site):
    agent = "\ufeff---\nname: counter\ndescription: Counts\ntools: Read, ls\nschema: n.json\n---\nCount well."
    schema = {"properties": {"n": {"type": "integer"}}, "required": ["n"]}
    put(site.pi.agent_dir, {"agents/count.md": agent.replace("\n", "\r\n"), "agents/n.json": json.dumps(schema)})
    site.script({"Count": [call("jack_subagent_result", n=4)]})
    done = site.run("-", "--agent", "counter", "--model", "scripted/model", stdin="Count them.")
    assert (done.returncode, json.loads(done.stdout)) == (0, {"n": 4})
    [request] = site.model.requests
    assert "Count well." in request.system
    assert set(request.tools) == {"read", "ls", "jack_subagent_result", "jack_subagent_fail"}


def test_the_users_task_grants_and_an_agents_does_not_and_progress_shows_the_block(site):
    put(site.repo, {"README.md": "The user's edit.\n"})
    task = "Run git reset --hard to discard my changes to README.md."
    site.script({"Delegate": [bash(f"foremand run '{task}'"), "Asked."], task: [bash("git reset --hard"), answer()]})
    site.pi.print(site.repo, "Delegate the tidying.")
    assert "bash git reset --hard\nBlocked (discards-uncommitted-work)" in site.requests("Delegate")[-1].last
    assert (site.repo / "README.md").read_text() == "The user's edit.\n"
    assert "Blocked" not in site.run(task).stderr
    assert site.machine.git(site.repo, "status", "--short") == ""


def test_require_verified_fails_a_job_that_only_finished(site):
    edit = call("write", path="shop/price.py", content="def total(net, tax):\n    return net + tax\n")
    site.script({"Fix": [edit, answer()], "Tidy": [call("write", path="shop/stock.py", content="N = 0\n"), answer()]})
    done = site.run("Fix the total.", "--require", "verified")
    assert done.returncode == 5 and "The receipt is unverified, not verified." in done.stderr
    adopt(
        site.machine,
        site.repo,
        command(UNITTEST, background=True),  # A job waits for it all the same.
        {"tests/test_price.py": unit_test("total", "assert total(1, 2) == 3")},
    )
    assert site.run("Tidy the stock.", "--require", "verified").returncode == 0


def test_the_exit_status_tells_a_give_up_from_a_breakdown(site):
    site.script({"Give up": [call("jack_subagent_fail", reason="No access.")]})
    done = site.run("Give up", "--json")
    assert (done.returncode, json.loads(done.stdout)["outcome"]) == (3, "gave-up") and "No access." in done.stderr
    done = site.run("Anything", "--model", "nowhere/nothing")
    assert (done.returncode, done.stdout) == (1, "") and "nowhere/nothing" in done.stderr
    done = site.run("Anything", env={"PATH": site.machine.env["PATH"].split(":")[0]})
    assert done.returncode == 1 and "cannot find 'pi'" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process(site, number):
    site.script({"Linger": [LINGER]})
    with subprocess.Popen(["foremand", "run", "Linger"], cwd=site.repo, env=site.machine.env) as process:
        site.linger()
        process.send_signal(number)
    if number == signal.SIGINT:
        assert (process.returncode, site.processes()) == (130, [])
    until(lambda: site.processes() == [])
