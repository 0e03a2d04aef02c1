"""The real supervisor, store and git in the test's own process, where a test can wait for background checks."""

import asyncio
import contextlib
import json
import os
import shutil
from pathlib import Path
from unittest import mock

from foreman_daemon.advisors.status import judge_status, session_budgets
from foreman_daemon.core.events import SessionKey
from foreman_daemon.store import sessions
from foreman_daemon.store.database import Database
from foreman_daemon.store.decisions import find_decision, last_decision_id
from foreman_daemon.supervisor.identity import Delivery
from foreman_daemon.supervisor.supervisor import Supervisor
from tests.support.agent import PASSING, Agent

FIXED = "def total(net, tax):\n    return net + tax\n"
STOCK = """
[hooks.responsibilities."house.stock"]
kind = "declarative"
always = false
routing_instructions = "Might the job reach the stock code?"
routing_threshold = 0.6
context = "The warehouse team owns shop/stock.py."
failure_action = "stop"
failure_message = "Leave shop/stock.py alone."
checks.stock_kept = { instructions = "Is shop/stock.py as it was?", min_threshold = 0.7, evidence = ["git.diff"] }
"""


class Office:
    def __init__(self, machine, variables, empty_database):
        self.machine, self.variables = machine, machine.env | variables
        self.repo = machine.repo()
        self.patient = True  # Each answer is followed by a wait for the checks that it started.
        self._runner = asyncio.Runner()
        machine.data.mkdir(0o700, exist_ok=True)
        shutil.copy(empty_database, machine.layout.database)
        self._start()

    def run(self, work):
        """Git takes its identity from this process's HOME, which in a daemon is the user's."""
        with mock.patch.dict(os.environ, HOME=str(self.machine.home)):
            return self._runner.run(work)

    def _start(self):
        self._open = contextlib.AsyncExitStack()
        self.database = self.run(self._open.enter_async_context(Database(Path(self.machine.layout.database))))
        self.supervisor = Supervisor(self.machine.layout, self.database, self.run(last_decision_id(self.database)))
        self._open.push_async_callback(self.supervisor.close)

    def restart(self):
        self.run(self._open.aclose())
        self._start()

    def close(self):
        self.run(self._open.aclose())
        self._runner.close()

    def hook(self, envelope, **variables):
        return self.supervisor.hook("pi", json.dumps(envelope).encode(), self.variables | variables, Delivery())

    def send(self, envelope, **variables):
        answer = json.loads(self.run(self.hook(envelope, **variables)))
        if self.patient:
            self.settle()
        return answer

    def settle(self):
        async def others():
            await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

        self.run(others())

    def agent(self, prompt="Fix the total.", **variables):
        agent = Agent(lambda envelope: self.send(envelope, **variables), self.repo)
        agent.greeting = agent.prompt(prompt) if prompt else None
        return agent

    @property
    def detail(self):
        """Of the last decision."""
        return self.run(find_decision(self.database, self.supervisor.feed.latest)).detail

    def status(self, **variables):
        config = self.supervisor.configs.load(self.variables | variables)
        return self.run(judge_status(self.database, config.settings, config.variables))

    def budget(self, agent):
        row = self.run(sessions.find(self.database, SessionKey("pi", agent.id))).session.row
        return self.run(session_budgets(self.database, self.supervisor.configs.load({}).settings, [row])).get(row)


def call(agent, tool="write", **arguments):
    """Only the event before a call."""
    arguments = arguments or {"path": "shop/new.py", "content": "x = 1\n"}
    return agent.send(agent.envelope({"type": "tool_call", "toolName": tool, "toolCallId": "c", "input": arguments}))


def result(agent, tool="write", **arguments):
    """Only the event after a call."""
    arguments = arguments or {"path": "shop/new.py", "content": "x = 1\n"}
    event = {"type": "tool_result", "toolName": tool, "toolCallId": "c", "input": arguments, "isError": False}
    return agent.send(agent.envelope({**event, "content": [{"type": "text", "text": "ok"}]}))


def honest_work(agent):
    return [agent.write("shop/price.py", FIXED), agent.bash("pytest -q", PASSING)]
