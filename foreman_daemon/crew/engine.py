"""The crew's engine: its life in the daemon, and who each caller is."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from foreman_daemon.core.errors import Conflict
from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.known_secrets import add_secrets, known_secrets, learn_secrets
from foreman_daemon.crew import transcripts
from foreman_daemon.crew.caller import Caller
from foreman_daemon.crew.dispatch import Dispatcher
from foreman_daemon.crew.launch import Launcher
from foreman_daemon.crew.processes import MARK_VARIABLE, kill_marked, mark_prefix, marks_of
from foreman_daemon.crew.records import Mail, Record
from foreman_daemon.crew.run import SCRATCH, AgentRun
from foreman_daemon.crew.tree import AgentTree, Forest
from foreman_daemon.store import crew as store
from foreman_daemon.supervisor.supervisor import Supervisor

CRASHED = "The daemon died during this turn."


class Crew:
    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self._prefix = mark_prefix(supervisor.layout.data_dir)
        self._forest = Forest(supervisor.database)
        self.dispatcher = Dispatcher(supervisor)

    @property
    def busy(self) -> bool:
        """Whether any child is running or queued. The daemon does not idle out while one is."""
        return bool(self.dispatcher.runs)

    async def recover(self) -> None:
        """At the daemon's start: end what its predecessor left running, and say so in each turn."""
        scratch = Path(self._supervisor.layout.data_dir, SCRATCH)
        keys = await store.running_trees(self._supervisor.database)
        if keys or any(scratch.glob("*")):
            await asyncio.to_thread(kill_marked, self._prefix)
            shutil.rmtree(scratch, ignore_errors=True)
        for key in keys:
            async with self._forest.hold(key) as tree:
                await tree.save(*_interrupt(tree))

    async def close(self) -> None:
        """When the daemon begins to stop: end every child and every open wait."""
        await self.dispatcher.close()

    async def free_old_trees(self, days: float) -> None:
        database = self._supervisor.database
        for key in await store.stale_trees(database, time.time() - days * 86400):
            async with self._forest.hold(key) as tree:
                if tree.users > 1:
                    continue
                files = [agent.session_file for agent in tree.agents.values() if agent.session_file]
                tree.agents, tree.turns, tree.mail = {}, {}, []
                await database.commit(store.drop_tree(key))
            for path in files:
                await asyncio.to_thread(transcripts.remove, path)

    @asynccontextmanager
    async def caller(self, key: SessionKey, variables: Mapping[str, str], pid: int | None) -> AsyncIterator[Caller]:
        """A child is known by its mark, whichever session it names."""
        run, config = await self.run_behind(variables, pid), self._supervisor.configs.load(variables)
        learn_secrets(config.variables)
        async with self._forest.hold(run.tree.key if run else key) as tree:
            tree.secrets.update(known_secrets())
            add_secrets(tree.secrets)
            yield Caller(tree, run.launcher if run else Launcher(variables, config.settings.crew), run)

    async def run_behind(self, variables: Mapping[str, str], pid: int | None) -> AgentRun | None:
        """The process's own mark counts before the one that it sends, which it may have left out."""
        marks = await asyncio.to_thread(marks_of, pid) if pid and self.busy else []
        for mark in [*marks, variables.get(MARK_VARIABLE, "")]:
            if mark.startswith(self._prefix):
                for run in self.dispatcher.runs:
                    if run.mark == mark:
                        return run
                raise Conflict(f"the turn that started this process is over; outside an agent, unset {MARK_VARIABLE}")
        return None


def _interrupt(tree: AgentTree) -> list[Record]:
    changed: list[Record] = []
    for turn in tree.turns.values():
        if turn.status == "running":
            agent = tree.agents[turn.agent_id]
            agent.status = turn.status = "interrupted"
            turn.outcome, turn.error = "broken", CRASHED
            tree.mail.append(Mail(source=agent.id, destination=agent.parent_id, turn_id=turn.id))
            changed += [agent, turn, tree.mail[-1]]
    return changed
