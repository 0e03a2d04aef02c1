import json
import os
import signal
import sqlite3
from contextlib import closing

import pytest

from foreman_daemon.cli import records
from foreman_daemon.client.launch import holder
from tests.cli.seeding import History
from tests.support.agent import Agent
from tests.support.machine import put


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_looking_at_nothing_creates_nothing(machine):
    assert machine.status().items() >= {"running": False, "pid": None, "sessions": [], "problems": []}.items()
    assert json.loads(machine.out("foremand", "log", "--json")) == []
    assert not machine.data.exists()


def test_the_database_and_the_settings_are_read_and_left_as_they_are(machine):
    with History(machine.layout) as history:
        history.decision(history.session("kept"), "make clean")
    machine.configure("mdoe = 'observe'\n")
    before = contents(machine.data)
    status = machine.status()
    assert [each["session_id"] for each in status["sessions"]] == ["kept"]
    assert "mdoe" in status["problems"][0]
    assert "make clean" in machine.out("foremand", "explain", "1")
    assert contents(machine.data) == before


def test_a_hung_daemon_is_named_and_a_killed_one_loses_nothing(machine, monkeypatch):
    Agent(machine.hook, machine.home, "held").prompt("Hello.")
    pid = holder(machine.layout)
    monkeypatch.setattr(records, "PATIENCE_SECONDS", 0.2)
    os.kill(pid, signal.SIGSTOP)
    try:
        hung = records.Records(machine.layout).status()
    finally:
        os.kill(pid, signal.SIGKILL)
    assert (hung["running"], hung["pid"], hung["sessions_total"]) == (False, pid, 1)
    assert "does not answer" in hung["problems"][0]
    assert machine.status()["sessions"][0]["job"] == "Hello."


def newer(machine):
    with History(machine.layout) as history:
        history.session("unread")
    with closing(sqlite3.connect(machine.layout.database)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")


def damaged(machine):
    put(machine.data, {"foremand.db": b"not a database " * 500})


@pytest.mark.parametrize(("spoil", "cause"), [(newer, "newer release"), (damaged, "cannot read")])
def test_a_database_that_cannot_be_read_is_named_and_untouched(machine, spoil, cause):
    spoil(machine)
    before = contents(machine.data)
    status, log = machine.status(), machine.run("foremand", "log")
    assert status["sessions"] == [] and cause in status["problems"][0]
    assert log.returncode == 1 and cause in log.stderr and log.stderr.count("\n") == 1
    assert contents(machine.data) == before
