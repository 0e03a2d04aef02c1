import asyncio
import os
import subprocess
import sys

import pytest

from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.workspace.evidence import OUTPUT_LIMIT, run_evidence
from tests.workspace.tree import gone, script, wait_for


@pytest.fixture
def run(tmp_path):
    async def running(*argv, timeout=60, **variables):
        command = EvidenceCommand(id="check", command=argv, timeout_seconds=timeout)
        return (await run_evidence(command, str(tmp_path), {"PATH": os.environ["PATH"], **variables}))[0]

    return running


async def test_it_has_the_callers_variables_no_shell_and_no_input(run, tmp_path):
    done = await run("sh", "-c", 'cat; echo "$WHO $0"; pwd >&2; exit 3', "$HOME;*", WHO="ann")
    assert (done.status, done.exit_code) == ("completed", 3)
    assert (done.stdout, done.stderr) == ("ann $HOME;*\n", f"{tmp_path}\n")


async def test_only_absolute_entries_of_the_callers_path_count(run, tmp_path):
    for name in ("check", "bin/check", "venv/check"):
        script(tmp_path / name, f"echo {name}")
    assert (await run("check", PATH=f".::bin:{tmp_path}/venv")).stdout == "venv/check\n"
    assert (await run("./check")).stdout == "check\n"
    missing = await run("check", PATH=".")
    assert (missing.status, missing.exit_code) == ("launch_failed", None)
    assert "No such file" in missing.stderr


async def test_output_is_capped_and_redacted(run):
    program = "print('x' * 5_000_000, 'API_TOKEN=' + 'abc123', 'the end', sep='\\n')"
    done = await run(sys.executable, "-c", program, "--password", "hunter2")
    assert done.stdout.endswith("xx\nAPI_TOKEN=[redacted]\nthe end\n") and len(done.stdout) == OUTPUT_LIMIT
    assert done.argv[-1] == "[redacted]"


async def test_at_the_timeout_the_group_is_asked_to_end_and_then_killed(run, tmp_path):
    stubborn = "(trap '' TERM; sleep 600) & echo $! > pid; trap 'echo asked' TERM; wait; wait"
    done = await run("sh", "-c", stubborn, timeout=2)
    assert (done.status, done.exit_code, done.stdout) == ("timed_out", None, "asked\n")
    wait_for(lambda: gone(tmp_path / "pid"))


async def test_a_child_that_keeps_the_pipes_open_is_not_waited_for(run, tmp_path):
    done = await run("sh", "-c", "sleep 600 & echo $! > pid; echo done", timeout=600)
    assert (done.status, done.exit_code, done.stdout) == ("completed", 0, "done\n")
    wait_for(lambda: gone(tmp_path / "pid"))


def test_it_does_not_outlive_a_daemon_that_is_killed(tmp_path):
    program = """
import asyncio, os
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.workspace import evidence

async def die(*_):
    while not os.path.exists("pid"):
        await asyncio.sleep(0.01)
    os.kill(os.getpid(), 9)

evidence._wait = die
command = EvidenceCommand(id="check", command=["sh", "-c", "setsid sleep 600 & echo $! > next; mv next pid; wait"])
asyncio.run(evidence.run_evidence(command, os.getcwd(), os.environ))
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path, timeout=60, check=False).returncode == -9
    wait_for(lambda: gone(tmp_path / "pid"))


async def test_cancelling_while_it_starts_kills_it(run, tmp_path):
    running = asyncio.create_task(run("sh", "-c", "sleep 600 & echo $! > next; mv next pid; wait"))
    for _ in range(2):  # The command is forked, and its pipes are not yet connected.
        await asyncio.sleep(0)
    wait_for((tmp_path / "pid").exists)
    running.cancel()
    await asyncio.wait([running], timeout=30)
    assert running.cancelled()
    await asyncio.to_thread(wait_for, lambda: gone(tmp_path / "pid"))


async def test_cancelling_kills_it(run, tmp_path):
    running = asyncio.create_task(run("sh", "-c", "sleep 600 & echo $! > next; mv next pid; wait"))
    await asyncio.to_thread(wait_for, (tmp_path / "pid").exists)
    running.cancel()
    await asyncio.wait([running])
    await asyncio.to_thread(wait_for, lambda: gone(tmp_path / "pid"))


@pytest.mark.parametrize(("ending", "timeout", "variables"), [("", 60, "None"), ("time.sleep(600)", 2, "{}")])
async def test_a_server_in_a_session_of_its_own_is_ended(run, tmp_path, ending, timeout, variables):
    start = f"subprocess.Popen(['sleep', '600'], start_new_session=True, stdout=-3, stderr=-3, env={variables})"
    program = f"import subprocess, time\nprint({start}.pid, file=open('pid', 'w'), flush=True)\n{ending}"
    await run(sys.executable, "-c", program, timeout=timeout)
    assert gone(tmp_path / "pid")


async def test_none_of_gits_variables_for_a_repository_is_passed_on(run):
    local = set(subprocess.getoutput("git rev-parse --local-env-vars").split())
    done = await run("env", GIT_AUTHOR_NAME="Ann", **dict.fromkeys(local, "x"))
    passed = {line.partition("=")[0] for line in done.stdout.splitlines() if line.startswith("GIT_")}
    assert passed == {"GIT_AUTHOR_NAME", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"}
