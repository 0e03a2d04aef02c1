"""The crew's engine: its life in the daemon, and who each caller is."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from foreman_daemon.core.errors import Conflict
from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.known_secrets import add_secrets, known_secrets, learn_secrets
from foreman_daemon.crew import transcripts
from foreman_daemon.crew.caller import Caller
from foreman_daemon.crew.dispatch import Dispatcher
from foreman_daemon.crew.launch import Launcher, mark_prefix
from foreman_daemon.crew.run import AgentRun
from foreman_daemon.crew.tree import Forest
from foreman_daemon.hosts.lineage import MARK_VARIABLE
from foreman_daemon.store import crew as store
from foreman_daemon.supervisor.supervisor import Supervisor
from foreman_daemon.workspace.processes import marks_of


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
        marks = await asyncio.to_thread(marks_of, MARK_VARIABLE, pid) if pid and self.busy else []
        for mark in [*marks, variables.get(MARK_VARIABLE, "")]:
            if mark.startswith(self._prefix):
                for run in self.dispatcher.runs:
                    if run.mark == mark:
                        return run
                raise Conflict(f"the turn that started this process is over; outside an agent, unset {MARK_VARIABLE}")
        return None
