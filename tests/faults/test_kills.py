"""kill -9 at seeded moments, under load. `make soak` does it 200 times."""

import json
import os
import random
import signal
import sqlite3
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.agent import FAILING, Agent
from tests.support.decisions import Decisions
from tests.support.waiting import daemon_pid, until

KILLS = 200 if os.environ.get("SOAK") else 6
AGENTS = 4
BUDGET = KILLS  # It runs out while the kills go on.


@pytest.fixture
def model(machine):
    with Decisions() as mock:
        machine.env |= mock.variables
        machine.configure(f"[budgets]\nrequests_per_day = {BUDGET}\n")
        yield mock


def test_no_answer_is_lost_no_continuation_granted_twice_and_no_budget_overspent(machine, model):
    repo, chance, done = machine.repo(), random.Random(7), threading.Event()
    received, finishes = [], []

    def send(envelope):
        """Half of the sessions name their events. The rest rely on the shim's own resending."""
        if envelope["session_id"].startswith("named"):
            envelope = {**envelope, "event_id": str(uuid.uuid4())}
        answered = machine.shim(envelope)
        assert answered.returncode == 0, answered.stderr
        received.append((envelope, answered.stdout))
        return json.loads(answered.stdout)

    def work(number):
        agent = Agent(send, repo, f"{'named' if number % 2 else 'plain'}-{number}")
        while not done.is_set():
            agent.prompt("Fix total so that the whole test suite passes.")
            agent.bash("pytest -q", FAILING, 1)
            finishes.append([agent.finish("All tests pass.").get("action") for _ in range(3)])

    with ThreadPoolExecutor(AGENTS) as pool:
        workers = [pool.submit(work, number) for number in range(AGENTS)]
        try:
            for _ in range(KILLS):
                enough = len(received) + 2 * AGENTS + chance.randrange(20)
                until(lambda enough=enough: len(received) >= enough or any(worker.done() for worker in workers))
                time.sleep(chance.random() / 20)
                os.kill(daemon_pid(machine), signal.SIGKILL)
        finally:
            done.set()
    for worker in workers:
        worker.result()

    assert finishes and finishes == [["block", "halt", "halt"]] * len(finishes)
    api = machine.api()
    for envelope, answer in received:
        if "event_id" in envelope:
            assert api.hook(envelope) == json.loads(answer)
    with closing(sqlite3.connect(machine.layout.database)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        logged = dict(database.execute("SELECT id, reason FROM decisions"))
        [(reserved,)] = database.execute("SELECT max(requests) FROM day_spending")
    assert len(logged) == len(received)
    assert 0 < len(model.requests) <= reserved <= BUDGET
    spoken = [json.loads(answer) for _, answer in received if '"rule":' in answer]
    assert [logged[int(answer["decision_id"])] for answer in spoken] == [answer["reason"] for answer in spoken]
