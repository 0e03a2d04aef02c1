"""A session's start starts the daemon, and nobody waits for it."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from foreman_daemon.client.launch import claim, holder
from foreman_daemon.daemon.warming import warm_up
from tests.support.agent import Agent
from tests.support.waiting import until


def start(client, cwd, session="s"):
    event = {"event": {"type": "session_start"}} if client == "pi" else {"hook_event_name": "SessionStart"}
    return {"session_id": session, "cwd": str(cwd), **event}


def test_it_is_recorded_before_the_prompt_that_follows(machine):
    agent = Agent(machine.hook, machine.repo())
    env = {f"BIG_{n}": "x" * 60_000 for n in range(8)}  # More than the socket holds.
    for client in ("claude", "gemini"):
        assert machine.hook(start(client, agent.cwd), client, env) == {}
    assert machine.hook(start("pi", agent.cwd, agent.id)) == {}
    agent.prompt("Look around.")
    api = machine.api()
    assert [each["kind"] for each in api.get("/v1/decisions?client=pi")["decisions"]] == ["prompt", "start"]
    until(lambda: len(api.get("/v1/decisions")["decisions"]) == 4)
    assert not os.path.exists(machine.layout.starting)


@pytest.mark.parametrize("client", ["pi", "codex"])
def test_the_host_does_not_wait_for_a_daemon_that_is_starting(machine, client):
    held = claim(machine.layout)  # A daemon that never gets ready.
    try:
        done = machine.run("foreman", "hook", "--client", client, stdin=json.dumps(start(client, "/")), timeout=20)
        assert (done.returncode, done.stdout, done.stderr) == (0, "{}\n", "")
    finally:
        for descriptor in held:
            os.close(descriptor)


def test_a_call_that_only_names_that_event_is_judged(machine):
    call = {"command": "foremand stop", "type": "session_start"}
    assert Agent(machine.hook, machine.repo()).tool("bash", call)["action"] == "block"


def test_a_broken_start_is_still_an_error(machine):
    done = machine.shim(start("pi", "relative"))
    assert done.returncode == 2 and "absolute path" in done.stderr


def test_a_daemon_that_cannot_start_is_named_in_the_log_and_at_the_prompt(machine):
    Path(machine.layout.database).mkdir(parents=True)
    assert machine.hook(start("pi", "/")) == {}
    until(lambda: "start was not recorded: the daemon could not start" in Path(machine.layout.log).read_text())
    assert "could not start" in machine.shim(start("pi", "/") | {"event": {"type": "input", "text": "Hi."}}).stderr


def test_a_paused_repository_is_told_and_starts_nothing(machine):
    repo = machine.repo()
    machine.out("foremand", "pause", "--repo", repo)
    assert "paused" in machine.hook(start("claude", repo), "claude")["systemMessage"]
    assert holder(machine.layout) is None


async def test_warming_up_meets_no_fault(caplog):
    await warm_up(SimpleNamespace(open_requests=0))
    assert not caplog.records
