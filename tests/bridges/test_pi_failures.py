"""Pi only reports an extension's exception. A supervisor that gives no answer must still stop the operation."""

import json
import sys

import pytest

from tests.support.machine import BIN, put
from tests.support.model import Hold, bash
from tests.support.pi import BRIDGE, processes_in
from tests.support.stand_in import on
from tests.support.waiting import until

MEND = "Run `foremand doctor`"
# It misbehaves as the prompt or command tells it to, and is silent otherwise.
SHIM = """
import os, signal, sys
event = sys.stdin.read().partition("@@")[2]
if "status" in event: sys.exit(3)
if "words" in event: sys.exit("foreman hook: the disk is full")
if "killed" in event: os.kill(os.getpid(), signal.SIGKILL)
answers = {"empty": "", "cut": '{"action"', "list": "[]", "alien": '{"ok": 1}', "unknown": '{"action": "maybe"}'}
print(next((text for name, text in (answers | {"huge": " " * 2**21 + "{}"}).items() if name in event), "{}"))
"""
CAUSES = {
    "status": "status 3",
    "words": "the disk is full",
    "killed": "SIGKILL",
    "empty": "invalid",
    "cut": "invalid",
    "list": "invalid",
    "alien": "invalid",
    "unknown": "invalid",
    "huge": "more than 1 MiB",
}


@pytest.fixture
def configure(pi, machine):
    def configure(**options):
        source = f"import {{ createForemanPi }} from {json.dumps(str(BRIDGE))};\n"
        put(machine.home, {"own.js": f"{source}export default createForemanPi({json.dumps(options)});"})
        pi.extensions = [machine.home / "own.js"]

    return configure


def test_each_kind_of_bad_answer_consumes_the_prompt_and_denies_the_call(pi, model, repo, configure):
    configure(command=[sys.executable, "-c", SHIM])
    model.play([bash(f"touch ran # @@{name}") for name in CAUSES], "I could not.")
    done = pi.print(repo, *(f"Do it. @@{name}" for name in CAUSES), "Do it.")
    assert [request.texts("user") for request in model.requests] == [["Do it."]] * 2
    told = done.stderr.splitlines()[: len(CAUSES)]
    for cause, line, denial in zip(CAUSES.values(), told, model.requests[1].texts("tool"), strict=True):
        assert cause in line and MEND in line
        assert cause in denial and MEND in denial
    assert done.returncode == 1 and not (repo / "ran").exists()


def test_a_missing_executable_consumes_the_prompt(pi, model, repo, configure):
    configure(command=str(repo / "no such foreman"))
    done = pi.print(repo, "Do it.")
    assert (done.returncode, model.requests, len(done.stderr.splitlines())) == (1, [], 1)
    assert "no such foreman cannot be run" in done.stderr and MEND in done.stderr


def test_a_timeout_consumes_the_prompt_and_ends_a_wrappers_children(pi, model, repo, configure):
    configure(command=["sh", "-c", "trap '' TERM; sleep 600; true"], timeoutMs=300)
    done = pi.print(repo, "Do it.")
    assert (done.returncode, model.requests) == (1, [])
    assert "timed out" in done.stderr
    until(lambda: not processes_in(repo))


@pytest.mark.parametrize(("event", "requests"), [("tool_result", 1), ("agent_before_settle", 2)])
def test_a_later_failure_ends_the_run_and_continues_nothing(pi, model, repo, stand_in, event, requests):
    stand_in.judge(on(event, (500, {"detail": "the disk is full"})))
    model.play(bash("true"), "Done.")
    done = pi.print(repo, "Do it.")
    assert (done.returncode, len(model.requests)) == (1, requests)
    assert "the disk is full" in done.stderr and MEND in done.stderr


def test_an_abort_does_not_wait_for_the_supervisor_and_the_call_never_runs(pi, model, repo, stand_in):
    stand_in.judge(on("tool_call", hold := Hold({})))
    model.play(bash("touch ran"))
    with pi.rpc(repo) as rpc:
        rpc.send("prompt", message="Do it.")
        hold.wait()
        rpc.send("abort")
        assert rpc.wait("agent_settled")["aborted"]
    hold.release()
    assert not (repo / "ran").exists() and not stand_in.sent("agent_before_settle") and not rpc.shown("notify")


def test_the_data_directory_can_be_chosen(pi, model, repo, machine, configure):
    configure(command=[str(BIN / "foreman")], dataDir=str(machine.home / "else where"))
    put(machine.home, {"else where/paused": ""})
    model.play("Done.")
    assert pi.print(repo, "Do it.").stdout == "Done.\n"
    assert not machine.data.exists()


def test_a_pause_is_advised_where_it_works_and_works_without_the_shim(pi, model, repo, machine, configure):
    configure(command=["/gone/foreman"])
    machine.data.touch()
    assert "foremand pause" not in pi.print(repo, "Do it.").stderr
    machine.data.unlink()
    assert "foremand pause" in pi.print(repo, "Do it.").stderr
    machine.out("foremand", "pause")
    model.play("Done.")
    assert pi.print(repo, "Do it.").stdout == "Done.\n"
