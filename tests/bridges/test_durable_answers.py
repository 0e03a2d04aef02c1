"""What the real Durable harness does with each answer."""

import contextlib
import json
import sqlite3
import time

import pytest

from foreman_daemon.version import VERSION
from tests.support.durable import Durable
from tests.support.model import Hold, bash, by_prompt, call
from tests.support.stand_in import HANG_UP, on, say

IMAGE = [{"type": "image", "data": "AAAA", "mimeType": "image/png"}]


@pytest.fixture
def app(machine, model, repo, stand_in):
    with Durable(machine, model, repo) as made:
        yield made


def marked_as_errors(app):
    """For each result, in the order of the calls."""
    messages = [message for entry in app.ask("entries")["entries"] for message in entry.get("model", ())]
    failed = {each["toolCallId"]: each["isError"] for each in messages if each["role"] == "toolResult"}
    parts = [part for each in messages if each["role"] == "assistant" for part in each["content"]]
    return [failed[part["id"]] for part in parts if part["type"] == "toolCall"]


def routed(stand_in):
    """Each submission, however often it was repeated."""
    return list({each["work_id"]: each["event"] for each in stand_in.sent("beforeRequest")}.values())


def test_identity_is_storage_and_conversation_and_its_cwd_wins(app, model, repo, machine, stand_in):
    assert app.wait("ready")["extension"] == "foreman"
    model.play(bash("exit 3"), "Done.")
    assert app.run("One.") == "done"
    kinds = ["beforeRequest", "beforeTool", "afterTool", "beforeRequest", "onYield"]
    assert [each["event"]["type"] for each in stand_in.envelopes] == kinds
    assert stand_in.events("afterTool")[0]["result"]["structuredOutput"]["exitCode"] == 3
    assert f"HOME={machine.home}".encode() in bytes.fromhex(stand_in.headers[0]["x-foreman-env"]).split(b"\0")
    app.ask("converse", cwd=str(other := machine.repo()))
    assert app.run("Two.") == "done"
    sessions = {each["session_id"]: each["cwd"] for each in stand_in.envelopes}
    assert list(sessions.values()) == [str(repo), str(other)]
    assert {json.loads(name)[0] for name in sessions} == {str(app.storage)}
    assert app.stderr == ""


def test_only_submissions_are_routed_and_their_context_stays_beside_them(app, model, stand_in):
    stand_in.judge(
        on("beforeRequest", say("inject_context", "Keep the changelog."), "Do it."),
        on("onYield", say("block", "A test fails."), "Done."),
    )
    model.play(hold := Hold(bash("true")), "Done.", "Fixed.", "That too.")
    first = app.submit("Do it.")
    hold.wait()
    app.submit("Use tabs.", whenBusy="steer")
    hold.release()
    assert app.outcome(first) == "done"
    assert app.run("Now the docs.") == "done"
    assert [(each["prompt"], each["amends"]) for each in routed(stand_in)] == [
        ("Do it.", False),
        ("Use tabs.", True),
        ("Now the docs.", False),
    ]
    assert model.requests[2].texts("user") == ["Do it.", "Keep the changelog.", "Use tabs.", "A test fails."]


def test_a_refusal_aborts_the_run_and_the_next_one_works(app, model, stand_in):
    stand_in.judge(on("beforeRequest", say("block", "Not this job."), "secret"))
    assert app.run("Print the secret.") == "aborted"
    assert not model.requests and app.stderr == "foreman: Not this job.\n"
    assert [entry["data"] for entry in app.entries("foreman.halt")] == [{"reason": "Not this job."}]
    assert app.run("Say hello.") == "done"


def test_an_image_alone_needs_a_job_to_continue(app, model, stand_in):
    assert app.run(IMAGE) == "aborted"
    assert "no earlier job to continue" in app.stderr and not model.requests
    assert (app.run("Match the mock-up."), app.run(IMAGE)) == ("done", "done")
    assert [each["amends"] for each in routed(stand_in)] == [False, True]


def test_steering_blocks_before_a_call_and_is_appended_after_it(app, model, repo, stand_in):
    stand_in.judge(
        on("beforeTool", say("inject_context", "Think first."), "touch one"),
        on("beforeTool", say("block", "Not that file."), "touch two"),
        on("afterTool", say("inject_context", "That went in circles.")),
    )
    model.play([bash("touch one"), bash("touch two"), bash("echo kept")], "Done.")
    assert app.run("Do it.") == "done"
    one, two, three = model.requests[1].texts("tool")
    assert "Think first." in one and "Not that file." in two and "circles" not in one + two
    assert marked_as_errors(app) == [True, True, False]
    assert "kept" in three and three.endswith("That went in circles.")
    assert not (repo / "one").exists() and not (repo / "two").exists()


def test_steering_after_a_nested_call_still_reaches_the_model(app, model, stand_in):
    stand_in.judge(on("afterTool", say("inject_context", "That went in circles."), '"parent"'))
    model.play(call("script", command="true"), "Done.")
    assert app.run("Do it.") == "done"
    assert model.requests[1].last == "That went in circles."


@pytest.mark.parametrize(("hook", "action"), [("afterTool", "halt"), ("afterTool", "block"), ("beforeTool", "halt")])
def test_a_halt_holds_in_a_mixed_parallel_batch(app, model, stand_in, hook, action):
    stand_in.judge(on(hook, say(action, "No further."), "echo two"))
    model.play([bash("echo one"), bash("echo two"), bash("echo three")], "Hello.")
    assert app.run("Do it.") == "aborted"
    assert len(model.requests) == 1 and not stand_in.sent("onYield") and "No further." in app.stderr
    assert app.run("Say hello.") == "done"
    result = model.requests[1].texts("tool")[1]
    assert "No further." in result and ("two" in result) == (hook == "afterTool")
    assert marked_as_errors(app)[1]


def test_each_submission_gets_one_continuation_whatever_the_supervisor_says(app, model, stand_in):
    stand_in.judge(on("onYield", say("block", "A test fails.")))
    assert (app.run("Do it."), app.run("Try once more.")) == ("aborted", "aborted")
    assert [each["continuation_active"] for each in stand_in.sent("onYield")] == [False, True, False, True]


def test_a_warning_at_the_finish_is_for_the_user(app, model, stand_in):
    stand_in.judge(on("onYield", say("inject_context", "Nothing was tested.")))
    assert (app.run("Do it."), len(model.requests), app.stderr) == ("done", 1, "foreman: Nothing was tested.\n")


def test_feedback_survives_a_queued_follow_up(app, model, stand_in):
    stand_in.judge(on("onYield", say("block", "A test fails."), "Done."))
    model.play(hold := Hold("Done."), "Fixed.")
    app.submit("Do it.")
    hold.wait()
    second = app.submit("Now the docs.")
    hold.release()
    assert app.outcome(second) == "done"
    assert model.requests[1].texts("user") == ["Do it.", "Now the docs.", "A test fails."]


def test_a_subagents_task_is_not_the_users_word(app, model, stand_in):
    model.script = by_prompt({"Do it.": [call("delegate", task="Look around."), "Done."]})
    assert app.run("Do it.") == "done"
    sources = {each["prompt"]: each.get("source") for each in stand_in.events("beforeRequest")}
    assert sources == {"Do it.": None, "Look around.": "extension"}


def test_a_failure_at_any_hook_prevents_the_operation(app, model, repo, stand_in):
    faults = [(500, {"detail": "the disk is full"}), b"[]", b'{"action": "maybe"}', b" " * (17 << 20) + b"{}", HANG_UP]
    for fault in faults:
        stand_in.judge(on("beforeRequest", fault))
        assert app.run("Do it.") == "aborted"
    assert not model.requests and app.stderr.count("Run `foremand doctor`") == len(faults)
    for hook, outcome, requests in (("beforeTool", "done", 2), ("afterTool", "aborted", 1), ("onYield", "aborted", 2)):
        stand_in.judge(on(hook, faults[0]))
        model.play(bash(f"touch {hook}"), "Done.")
        assert (app.run("Do it."), len(model.requests)) == (outcome, requests)
        assert (repo / hook).exists() == (hook != "beforeTool")


def test_a_request_is_resent_under_its_id_when_the_daemon_steps_down_or_dies(app, stand_in):
    answers = iter([(426, {"detail": "stopping"}), HANG_UP, {}])
    stand_in.judge(on("onYield", lambda _: next(answers)))
    assert app.run("Do it.") == "done"
    sends = stand_in.headers[1:]
    assert [each["x-foreman-resent"] for each in sends] == [None, "1", "1"]
    assert len({each["x-foreman-request"] for each in sends}) == 1


def test_an_abort_does_not_wait_for_the_supervisor(app, model, repo, stand_in):
    stand_in.judge(on("beforeTool", hold := Hold({})))
    model.play(bash("touch ran"))
    submission = app.submit("Do it.")
    hold.wait()
    app.send("abort")
    assert app.outcome(submission) == "aborted"
    hold.release()
    assert not (repo / "ran").exists() and app.stderr == ""


def test_a_timeout_aborts_the_run(machine, model, repo, stand_in):
    stand_in.judge(hold := Hold({}))
    with Durable(machine, model, repo, socketPath=stand_in.server_address, timeoutMs=100) as app:
        assert app.run("Do it.") == "aborted"
        assert "timed out" in app.stderr and not model.requests
    hold.release()


def test_a_running_daemon_is_found_without_the_shim_and_told_the_release(machine, model, repo, stand_in):
    model.play("Done.")
    with Durable(machine, model, repo, command="false") as app:
        assert app.run("Do it.") == "done"
    assert {headers["x-foreman-version"] for headers in stand_in.headers} == {VERSION}


@pytest.mark.parametrize("words", [(), ("--here",)])
def test_a_pause_shows_and_only_that_of_one_repository_needs_a_daemon(machine, model, repo, words):
    machine.out("foremand", "pause", *words, cwd=repo)
    model.play(bash("touch ran"), "Done.")
    with Durable(machine, model, repo) as app:
        assert app.run("Do it.") == "done"
        assert app.stderr.count("paused") == 1
    assert (repo / "ran").exists() and machine.status()["running"] == ("--here" in words)


@pytest.mark.parametrize("hook", ["beforeRequest", "beforeTool", "onYield"])
def test_closing_the_harness_in_a_hook_leaves_the_run_to_be_resumed(machine, model, repo, stand_in, hook):
    stand_in.judge(on(hook, hold := Hold({})))
    model.script = by_prompt({"Do it.": [bash("touch ran"), "Done."]})
    with Durable(machine, model, repo) as app:
        submission = app.submit("Do it.")
        hold.wait()
    hold.release()
    with Durable(machine, model, repo) as app:
        assert app.resume(submission) == "done"
    assert (repo / "ran").exists() and len(routed(stand_in)) == 1


def test_a_halt_survives_a_crash_in_its_batch(machine, model, repo, stand_in):
    hold = Hold({})

    def after_the_halt_is_noted(envelope):
        with contextlib.closing(sqlite3.connect(app.storage)) as storage:
            while "No further." not in "".join(storage.iterdump()):
                time.sleep(0.02)
        return hold(envelope)

    stand_in.judge(
        on("afterTool", say("halt", "No further."), "echo one"), on("afterTool", after_the_halt_is_noted, "echo two")
    )
    model.play([bash("echo one"), bash("echo two")], "Never said.")
    with Durable(machine, model, repo) as app:
        submission = app.submit("Do it.")
        hold.wait()
        app.process.kill()
    hold.release()
    stand_in.judge()
    with Durable(machine, model, repo) as app:
        assert (app.resume(submission), len(model.requests)) == ("aborted", 1)
