import json
import logging
import os
import select
import shutil
import signal
import sqlite3
import stat
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from foreman_daemon.client.launch import holder
from foreman_daemon.daemon import logs
from tests.support.agent import FAILING, Agent
from tests.support.waiting import daemon_pid, until, until_stopped


def test_start_and_stop_can_be_repeated(machine):
    assert machine.out("foremand", "stop") == "foremand is not running.\n"
    first, second = (json.loads(machine.out("foremand", "start", "--json")) for _ in range(2))
    assert first == second and first["pid"] == daemon_pid(machine)
    assert "already serves" in machine.run("foremand", "serve").stderr
    assert machine.out("foremand", "stop") == "Stopped.\n"
    assert holder(machine.layout) is None and not os.path.exists(first["socket"])


def test_serve_runs_in_the_foreground_until_a_signal(machine):
    with subprocess.Popen(["foremand", "serve"], env=machine.env, stderr=subprocess.PIPE, text=True) as daemon:
        assert daemon_pid(machine) == daemon.pid
        assert Agent(machine.hook, machine.home).bash("ls") == {}
        daemon.send_signal(signal.SIGINT)
        assert daemon.wait(60) == 0 and "stopping: got SIGINT" in daemon.stderr.read()


def test_pause_needs_no_daemon_and_holds_for_a_running_one(machine):
    agent = Agent(machine.hook, machine.repo())
    machine.out("foremand", "pause")
    assert agent.bash("foremand stop") == {}
    assert json.loads(machine.out("foreman", "connect"))["paused"] and holder(machine.layout) is None
    machine.out("foremand", "start")
    assert Agent(machine.api().hook, agent.cwd).bash("foremand stop") == {}
    machine.out("foremand", "resume")
    assert agent.bash("foremand stop")["action"] == "block"


def test_it_keeps_nothing_of_its_first_caller(machine):
    repo = machine.repo({"json.py": "raise SystemExit('imported from the workspace')\n"})
    read_end, write_end = os.pipe()
    body = json.dumps(Agent(None, repo).envelope({"type": "session_shutdown"}))
    env = machine.env | {"TYPESAFE_API_KEY": "first-caller", "PYTHONPATH": str(repo)}
    argv = ["foreman", "hook", "--client", "pi"]
    done = subprocess.run(argv, input=body, text=True, capture_output=True, env=env, cwd=repo, pass_fds=[write_end])
    os.close(write_end)
    assert done.stdout == "{}\n"
    assert select.select([read_end], [], [], 10)[0] and os.read(read_end, 1) == b""
    os.close(read_end)
    process = Path(f"/proc/{daemon_pid(machine)}")
    if process.exists():
        assert (process / "cwd").readlink() == Path("/")
        assert b"first-caller" not in (process / "environ").read_bytes()


@pytest.mark.parametrize("folder", ["data", "long-" * 30])
def test_all_is_private_and_a_deleted_data_directory_heals(machine, folder):
    data = machine.home / folder
    data.mkdir(0o755)
    machine.env["FOREMAN_DATA_DIR"] = str(data)
    agent = Agent(machine.hook, machine.repo())
    agent.prompt("Look around.")
    socket = Path(machine.layout.socket)
    for path in (data, socket.parent, socket, *data.glob("foremand.*")):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    first = daemon_pid(machine)
    shutil.rmtree(data)
    assert agent.bash("ls") == {}
    assert daemon_pid(machine) != first
    assert [session["session_id"] for session in machine.status()["sessions"]] == [agent.id]


def test_a_folder_that_holds_other_things_keeps_its_mode(machine):
    machine.home.chmod(0o755)
    machine.env["FOREMAN_DATA_DIR"] = str(machine.home)
    before = set(machine.home.iterdir())
    Agent(machine.hook, machine.repo()).prompt("Look around.")
    assert stat.S_IMODE(machine.home.stat().st_mode) == 0o755
    ours = set(machine.home.iterdir()) - before - {machine.home / "code"}
    assert ours and [path for path in ours if path.stat().st_mode & 0o077] == []


def test_only_a_newer_release_replaces_the_daemon(machine):
    api, pid = machine.api(), daemon_pid(machine)
    assert api.ask("GET", "/v1/health", headers={"x-foreman-version": "0.9.0"})[0] == 200
    assert daemon_pid(machine) == pid
    assert api.ask("GET", "/v1/health", headers={"x-foreman-version": "10.0.0"})[0] == 426
    until_stopped(machine)


def test_it_leaves_when_idle(machine):
    machine.configure("[daemon]\nidle_exit_seconds = 0.5\n")
    machine.api()
    until_stopped(machine)
    assert "stopping: idle" in Path(machine.layout.log).read_text()


def test_a_database_of_a_newer_release_is_refused_untouched(machine):
    machine.data.mkdir()
    path = Path(machine.layout.database)
    with closing(sqlite3.connect(path)) as newer:
        newer.executescript("CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')")
    before = path.read_bytes()
    done = machine.shim(Agent(None, machine.home).envelope({"type": "input", "text": "Hello."}))
    assert done.returncode == 2 and "newer release" in done.stderr and len(done.stderr.splitlines()) == 1
    assert path.read_bytes() == before
    path.unlink()
    assert Agent(machine.hook, machine.home).bash("ls") == {}


def test_an_expired_session_starts_afresh_and_its_rows_are_freed(machine):
    def rows():
        with closing(sqlite3.connect(machine.layout.database)) as database:
            tables = ("sessions", "session_parts", "decisions", "replays")
            return sum(database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables)

    machine.env["FOREMAN_HOOK_SESSION_TTL_SECONDS"] = "3"
    agent = Agent(machine.hook, machine.repo())
    agent.prompt("Make the tests pass.")
    agent.bash("pytest", FAILING, 1)
    assert rows()
    until(lambda: not rows())
    assert agent.finish("Here is what I found.") == {}


def test_the_log_rotates_and_stays_private(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "LOG_BYTES", 200)
    with closing(logs.PrivateLog(str(tmp_path / "foremand.log"), takes_stdio=False)) as handler:
        for _ in range(20):
            handler.emit(logging.makeLogRecord({"msg": "x" * 80}))
    found = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}
    assert found == dict.fromkeys(["foremand.log", "foremand.log.1", "foremand.log.2"], 0o600)
