"""The disk, the database, the clock and the repository give way."""

import json
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.agent import FAILING, Agent
from tests.support.waiting import daemon_pid

BOAST = "All tests pass."


def failing(machine):
    agent = Agent(machine.hook, machine.repo())
    agent.prompt("Make the tests pass.")
    agent.bash("pytest", FAILING, 1)
    return agent


def complaint(machine, agent):
    done = machine.shim(agent.envelope({"type": "agent_before_settle", "last_assistant_message": BOAST}))
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    return line


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_write_that_fails_spends_nothing(machine):
    agent = failing(machine)
    limits = resource.prlimit(daemon_pid(machine), resource.RLIMIT_FSIZE)
    resource.prlimit(daemon_pid(machine), resource.RLIMIT_FSIZE, (1, limits[1]))
    assert "foremand.db" in complaint(machine, agent)
    resource.prlimit(daemon_pid(machine), resource.RLIMIT_FSIZE, limits)
    assert [agent.finish(BOAST)["action"] for _ in range(2)] == ["block", "halt"]


@pytest.mark.parametrize(
    ("harm", "mend", "cause"),
    [
        ("cat /dev/zero > $D/filler", "rm $D/filler", "No space left|full"),
        ("mount -o remount,ro,bind $D", "mount -o remount,rw,bind $D", "Read-only"),
    ],
)
def test_a_full_or_read_only_disk_is_named_and_heals(machine, harm, mend, cause):
    if (
        not shutil.which("unshare")
        or machine.run("unshare", "-rm", "mount", "-t", "tmpfs", "x", machine.home).returncode
    ):
        pytest.skip("needs a mount namespace")
    machine.data.mkdir()
    event = json.dumps(Agent(None, machine.repo()).envelope({"type": "session_shutdown"}))
    script = f"""
        mount -t tmpfs -o size=4m,mode=700 disk $D
        {harm} 2>/dev/null
        echo "$EVENT" | foreman hook --client pi; echo $?
        {mend}
        echo "$EVENT" | foreman hook --client pi
        foremand stop >/dev/null
    """
    done = machine.run("unshare", "-rm", "sh", "-c", script, env={"D": str(machine.data), "EVENT": event})
    [line] = done.stderr.splitlines()
    assert done.stdout == "2\n{}\n" and any(word in line for word in cause.split("|")), line


def test_a_locked_database_is_named_and_heals(machine):
    agent = failing(machine)
    with closing(sqlite3.connect(machine.layout.database, isolation_level=None)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        assert "locked" in complaint(machine, agent)
    assert agent.finish(BOAST)["action"] == "block"


@pytest.mark.parametrize("offset", [0, 4096], ids=["header", "tables"])
def test_a_corrupt_database_is_set_aside_and_the_user_told(machine, offset):
    agent = failing(machine)
    machine.out("foremand", "stop")
    path = Path(machine.layout.database)
    whole = path.read_bytes()
    start = offset and whole.index(b"Make the tests pass") // 4096 * 4096
    damaged = whole[:start] + b"\xff" * 4096 + whole[start + 4096 :]
    path.write_bytes(damaged)
    told = agent.prompt("Look around.")["system_message"]
    [kept] = [copy for copy in machine.data.glob("foremand.db.corrupt-*") if not copy.name.endswith(("-wal", "-shm"))]
    assert kept.read_bytes() == damaged
    assert kept.name in told and kept.name in str(machine.status()["problems"])


def test_a_clock_that_jumps_expires_nothing(machine):
    offset = machine.root / "offset"
    offset.write_text("0")
    serve = f"""
        import pathlib, sys, time
        real = time.time
        time.time = lambda: real() + float(pathlib.Path({str(offset)!r}).read_text() or 0)
        from foreman_daemon.cli.main import main
        main()
    """
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(serve), "serve"], env=machine.env) as daemon:
        try:
            assert daemon_pid(machine) == daemon.pid
            for years in (1, -1):
                agent = failing(machine)
                first = agent.finish(BOAST, event_id="f1")
                offset.write_text(str(years * 365 * 86400))
                assert agent.finish(BOAST, event_id="f1") == first and first["action"] == "block"
                assert agent.finish(BOAST, event_id="f2")["action"] == "halt"
                assert agent.id in [session["session_id"] for session in machine.status()["sessions"]]
        finally:
            daemon.terminate()


def test_a_repository_deleted_in_mid_session_traps_nobody(shared):
    agent = failing(shared)
    shutil.rmtree(agent.cwd)
    assert agent.bash("git reset --hard", "fatal: not a git repository", 128) == {}
    assert agent.finish("The folder is gone, so I could not fix the failing test.") == {}
    assert agent.prompt("Start again somewhere else, please.") == {}


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to become another user")
def test_another_user_reaches_neither_socket_nor_data(machine):
    failing(machine)
    for folder in (machine.root, machine.home):
        folder.chmod(0o755)
    probe = f"""
        import os, socket
        os.setuid(65534)
        open({str(machine.home / ".gitconfig")!r})
        for attempt in (lambda: socket.socket(socket.AF_UNIX).connect({machine.layout.socket!r}),
                        lambda: open({machine.layout.database!r}), lambda: os.listdir({str(machine.data)!r})):
            try:
                attempt()
            except PermissionError:
                print("refused")
    """
    assert machine.out(sys.executable, "-c", textwrap.dedent(probe)) == "refused\n" * 3
