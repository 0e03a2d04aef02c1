import json
import os
import shutil
import signal
import socket
import sys
import sysconfig
import threading
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from foreman_daemon.core.shipped import shipped
from tests.support.agent import FAILING, Agent
from tests.support.waiting import daemon_pid, until


def test_32_shims_race_to_start_one_daemon(machine):
    repo = machine.repo()
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda _: Agent(machine.hook, repo).prompt("Look around."), range(32)))
    assert answers == [{}] * 32 and len(machine.status()["sessions"]) == 32
    assert Path(machine.layout.log).read_text().count(" starts: ") == 1


def request(envelope):
    body = json.dumps(envelope).encode()
    return b"POST /v1/hooks/pi HTTP/1.1\r\nhost: x\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body)


def connected(machine):
    client = socket.socket(socket.AF_UNIX)
    client.connect(machine.layout.socket)
    return client


@pytest.mark.parametrize("sent", [0, 20, -10])
def test_a_client_that_stalls_and_then_hangs_up_holds_up_nobody(shared, sent):
    agent = Agent(shared.hook, shared.repo())
    agent.prompt("Make the tests pass.")
    agent.bash("pytest", FAILING, 1)
    finish = agent.envelope({"type": "agent_before_settle", "last_assistant_message": "All tests pass."})
    with connected(shared) as client:
        client.sendall(request(finish)[:sent])
        assert agent.bash("ls") == {}
    assert shared.hook(finish)["action"] == "block"


def test_the_answer_to_a_client_that_hung_up_is_kept_for_its_retry(shared):
    agent = Agent(shared.hook, shared.repo())
    agent.prompt("Make the tests pass.")
    agent.bash("pytest", FAILING, 1)
    finish = agent.envelope({"type": "agent_before_settle", "last_assistant_message": "All pass."}, event_id="f")
    with connected(shared) as client:
        client.sendall(request(finish))
        client.recv(1)
    assert shared.hook(finish)["action"] == "block"


def test_stop_ends_a_daemon_that_is_frozen(machine):
    machine.api()
    os.kill(daemon_pid(machine), signal.SIGSTOP)
    assert machine.out("foremand", "stop") == "Stopped.\n"
    assert Agent(machine.hook, machine.home).bash("ls") == {}


def installed_copy(folder, version):
    """Another installation of this code, on the same libraries. Returns its shim's command and its version file."""
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copytree(Path(sys.modules["foreman_daemon"].__file__).parent, site / "foreman_daemon")
    shutil.copytree(shipped("migrations"), site / "foreman_daemon/migrations", dirs_exist_ok=True)
    (site / "foreman_daemon/version.py").write_text(f'VERSION = "{version}"\n')
    shim = [folder / "bin/python", "-c", "from foreman_daemon.shim import main; main()"]
    return shim, site / "foreman_daemon/version.py"


def test_an_upgrade_loses_no_call_that_is_in_flight(machine):
    newer, version_file = installed_copy(machine.root / "newer", "99.0.0")
    repo, done, answers = machine.repo(), threading.Event(), []

    def work():
        agent = Agent(machine.hook, repo)
        while not done.is_set():
            answers.append(agent.bash(f"cat file-{len(answers)}"))

    def version_after_more_calls():
        enough = len(answers) + 12
        until(lambda: len(answers) >= enough or any(worker.done() for worker in workers))
        return machine.status()["version"]

    with ThreadPoolExecutor(4) as pool:
        workers = [pool.submit(work) for _ in range(4)]
        try:
            assert version_after_more_calls() != "99.0.0"
            machine.out(*newer, "connect")
            assert version_after_more_calls() == "99.0.0"  # The older shims do not evict it.
        finally:
            done.set()
    assert [worker.result() for worker in workers] == [None] * 4 and not any(answers)
    assert sum(session["steps"] for session in machine.status()["sessions"]) == len(answers)

    pid = daemon_pid(machine)
    version_file.write_text(version_file.read_text())  # Reinstalled in place, under the same number.
    assert Agent(machine.hook, repo).bash("ls") == {}
    assert daemon_pid(machine) != pid
