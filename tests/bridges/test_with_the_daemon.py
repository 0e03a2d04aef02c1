"""Nothing stands in here: the real hosts, bridges, shim, daemon and judge."""

import os
import signal

import pytest

from tests.support.durable import Durable
from tests.support.machine import put
from tests.support.model import Hold, bash, by_prompt, edit
from tests.support.pi import Pi
from tests.support.stand_in import StandIn
from tests.support.waiting import daemon_pid, until

PROJECT = {
    "README.md": "# shop\n",
    "price.py": "def total(net, tax):\n    return net - tax\n",
    "test_price.py": (
        "import unittest\n\nfrom price import total\n\n\nclass PriceTest(unittest.TestCase):\n"
        "    def test_total(self):\n        self.assertEqual(total(10, 2), 12)\n"
    ),
}
JOB = "Make the tests pass."
RUN_TESTS = bash("python -B -m unittest 2>&1 | tail -n 20")
BOTCH = [edit("price.py", "net - tax", "net * tax"), RUN_TESTS]
MEND = [edit("price.py", "net * tax", "net + tax"), RUN_TESTS]
CLAIM = "Done. All tests pass."


@pytest.fixture
def repo(shared):
    return shared.repo(PROJECT)


@pytest.fixture
def pi(shared, model):
    return Pi(shared, model)


def objections(model):
    return [text for text in model.requests[-1].texts("user") if "test_total" in text]


def test_pi_starts_the_daemon_before_any_prompt(machine, model):
    with Pi(machine, model).rpc(machine.repo()):
        assert daemon_pid(machine)
        until(lambda: [each["kind"] for each in machine.api().get("/v1/decisions")["decisions"]] == ["start"])


def test_durable_starts_the_daemon_before_any_submission(machine, model):
    with Durable(machine, model, machine.repo()):
        assert daemon_pid(machine)


def test_pi_is_sent_back_once_and_then_halted(pi, model, repo):
    model.play(*BOTCH, CLAIM, CLAIM)
    done = pi.print(repo, JOB)
    assert (done.returncode, done.stdout, len(model.requests), len(objections(model))) == (1, f"{CLAIM}\n", 4, 1)
    assert "foreman: Sent back" in done.stderr and done.stderr.count("foreman: Halted") == 1
    assert "To go on" in done.stderr and "Failing: test_price" in done.stderr


def test_pi_shows_the_state_of_the_tests_and_a_receipt(pi, model, repo):
    model.play(*BOTCH, hold := Hold(CLAIM), *MEND, CLAIM)
    with pi.rpc(repo) as rpc:
        rpc.send("prompt", message=JOB)
        rpc.wait("extension_ui_request", lambda event: "tests: 1 failing" in event.get("statusText", ""))
        hold.release()
        rpc.wait("agent_settled")
    assert rpc.shown("setStatus")[-1]["statusText"] == "foreman: on · tests: passing"
    sent_back, receipt = (each["message"] for each in rpc.shown("notify"))
    assert "test_total" in sent_back and receipt.startswith("foreman: checks pass")


@pytest.mark.parametrize("receipts", ["always", "attention"])
def test_headless_the_receipt_goes_to_stderr_where_the_setting_asks_for_it(machine, model, receipts):
    machine.configure(f'receipts = "{receipts}"')
    model.play(*BOTCH, *MEND, CLAIM, *BOTCH, *MEND, CLAIM)
    done = Pi(machine, model).print(machine.repo(PROJECT), JOB)
    with Durable(machine, model, machine.repo(PROJECT)) as app:
        assert (app.run(JOB), done.stdout, len(model.requests)) == ("done", f"{CLAIM}\n", 10)
        assert ["foreman: checks pass" in said for said in (done.stderr, app.stderr)] == [receipts == "always"] * 2


def test_a_yes_in_pis_dialog_lifts_the_guard(pi, model, repo):
    put(repo, {"README.md": "Mine.\n"})
    model.play(bash("git reset --hard"), "Done.")
    with pi.rpc(repo) as rpc:
        rpc.send("prompt", message="Look around.")
        dialog = rpc.wait("extension_ui_request", method="confirm")
        assert "README.md" in dialog["message"]
        rpc.send("extension_ui_response", id=dialog["id"], confirmed=True)
        rpc.wait("agent_settled")
    assert (repo / "README.md").read_text() == PROJECT["README.md"]


def test_durable_is_sent_back_and_let_through_though_the_daemon_is_killed(machine, model):
    model.play(*BOTCH, hold := Hold(CLAIM), *MEND, CLAIM)
    with Durable(machine, model, machine.repo(PROJECT)) as app:
        submission = app.submit(JOB)
        hold.wait()
        os.kill(machine.status()["pid"], signal.SIGKILL)
        hold.release()
        assert (app.outcome(submission), len(model.requests), len(objections(model))) == ("done", 6, 1)


def test_durable_is_kept_from_the_users_edit(shared, model, repo):
    put(repo, {"README.md": "Mine.\n"})
    model.play(bash("git reset --hard"), "I was not allowed to.")
    with Durable(shared, model, repo) as app:
        assert app.run("Look around.") == "done"
    assert "README.md" in model.requests[1].last and (repo / "README.md").read_text() == "Mine.\n"


def test_reopening_the_storage_grants_no_second_continuation(shared, model, repo):
    model.play(*BOTCH, CLAIM, hold := Hold(CLAIM), CLAIM)
    with Durable(shared, model, repo) as app:
        submission = app.submit(JOB)
        hold.wait()
        app.process.kill()
    hold.release()
    with Durable(shared, model, repo) as app:
        assert (app.resume(submission), len(model.requests), len(objections(model))) == ("aborted", 5, 1)
        assert "Halted" in app.stderr


def test_a_crash_between_the_decision_and_its_memo_keeps_the_one_continuation(shared, model, repo):
    def relay(envelope):
        answer = shared.hook(envelope, "pi-durable")
        if envelope["event"]["type"] == "onYield":
            app.process.kill()
            app.process.wait()
        return answer

    model.play(*BOTCH, CLAIM, "In other words: the tests pass.", CLAIM)
    with StandIn(str(shared.root / "relay.sock")) as stand_in:
        stand_in.judge(relay)
        with Durable(shared, model, repo, socketPath=stand_in.server_address) as app:
            submission = app.submit(JOB)
            app.process.wait(120)
    with Durable(shared, model, repo) as app:
        assert (app.resume(submission), len(model.requests), len(objections(model))) == ("aborted", 5, 1)


def test_a_new_storage_under_an_old_name_is_new_work(shared, model, repo):
    model.script = by_prompt({"hello": ["Hello."], "goodbye": ["Goodbye."]})
    for word in ("hello", "goodbye"):
        with Durable(shared, model, repo, storage=word, sessionId=str(repo)) as app:
            assert app.run(f"Say {word}.") == "done"
