"""Decision models through the shim and a real daemon."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.support.agent import Agent, refused
from tests.support.decisions import KEY, Fault
from tests.support.machine import put
from tests.support.office import STOCK, call
from tests.support.waiting import until


def test_each_caller_has_its_own_variables_over_those_of_the_env_file(machine, mock):
    machine.configure(STOCK)
    put(machine.data, {".env": f"export TYPESAFE_BASE_URL={mock.url}\nFOREMAN_DECISION_MODEL='jev-filed'\n"})
    mock.scores |= {"house.stock": 0.9, "stock_kept": 0.1}
    repo, key = machine.repo(), {"TYPESAFE_API_KEY": KEY}
    keyed = Agent(lambda envelope: machine.hook(envelope, env=key), repo)
    assert "warehouse" in keyed.prompt("Fix the total.")["reason"]  # This caller starts the daemon.
    assert mock.requests[0].body["model"] == "jev-filed"

    keyless = Agent(
        lambda envelope: machine.hook(envelope, env={"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": mock.url}), repo
    )
    assert "TYPESAFE_API_KEY is not set" in keyless.prompt("Fix the total.")["reason"]
    assert call(keyless) == {}
    assert len(mock.requests) == 1

    explained = machine.out("foremand", "explain", call(keyed)["decision_id"])
    for words in ("Is shop/stock.py as it was?", "0.1", "0.7", "shop/new.py", "git_diff"):
        assert words in explained
    assert "TypeSafe System One" in machine.out("foremand", "status", env=key)
    machine.out("foremand", "stop")
    assert [path for path in machine.data.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []


def test_a_chat_key_is_sent_as_a_header_and_shown_or_kept_nowhere(machine, mock):
    machine.configure(STOCK)
    put(machine.data, {".env": "".join(f"{name}={value}\n" for name, value in mock.chat_variables.items())})
    machine.env["FOREMAN_CHAT_API_KEY"] = KEY
    mock.scores["house.stock"] = 0.9
    agent = Agent(machine.hook, machine.repo())
    agent.prompt(f"Fix the total with {KEY}.")
    mock.fault = Fault(401, f"{KEY} has expired".encode())
    refusal = call(agent, path="notes.txt", content=KEY)
    assert "check FOREMAN_CHAT_API_KEY" in refusal["reason"]
    assert all(one.headers["authorization"] == f"Bearer {KEY}" and KEY.encode() not in one.raw for one in mock.requests)
    commands = [("status",), ("config",), ("doctor",), ("explain", refusal["decision_id"])]
    shown = [machine.run("foremand", *command).stdout for command in commands]
    assert all(shown) and KEY not in str([refusal, *shown])
    assert KEY not in str(psutil.Process(machine.status()["pid"]).environ())
    machine.out("foremand", "stop")
    assert [path for path in machine.data.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []


def test_a_request_in_flight_at_a_kill_stays_counted(machine, mock):
    machine.env |= mock.variables | {"FOREMAN_DECISION_TIMEOUT_SECONDS": "3600"}
    machine.configure("[budgets]\nrequests_per_day = 1")
    agent = Agent(machine.hook, machine.repo())
    mock.answering.clear()
    with ThreadPoolExecutor() as pool:
        greeting = pool.submit(agent.prompt, "Fix the total.")
        until(lambda: mock.requests)
        os.kill(machine.status()["pid"], signal.SIGKILL)
        assert "budgets.requests_per_day" in greeting.result()["system_message"]
    assert not refused(agent.bash("ls"))
    assert len(mock.requests) == 1
