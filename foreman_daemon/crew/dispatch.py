"""Queues turns, runs them, and passes their results on."""

import asyncio
import logging
from collections import Counter
from collections.abc import Sequence

from foreman_daemon.core.errors import Conflict, ForemanError, Unavailable
from foreman_daemon.crew.launch import Brief, Launcher
from foreman_daemon.crew.records import Agent, Mail, Record
from foreman_daemon.crew.run import AgentRun
from foreman_daemon.crew.tree import AgentTree, claim
from foreman_daemon.crew.views import unavailable_reason
from foreman_daemon.crew.wording import child_instructions, mail_text
from foreman_daemon.supervisor.supervisor import Supervisor

STOPPED = "The daemon stopped during this turn."

log = logging.getLogger(__name__)


class Dispatcher:
    """Each depth has places of its own. An agent waits only for deeper ones, so the queue cannot deadlock."""

    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self.runs: dict[AgentRun, asyncio.Task[None]] = {}  # Queued or running.
        self.closed = False
        self._taken: Counter[int] = Counter()
        self._freed = asyncio.Event()

    def run_of(self, agent: Agent) -> AgentRun | None:
        return next((run for run in self.runs if run.agent is agent and run.turn.status == "running"), None)

    def prepare(self, tree: AgentTree, agent: Agent, launcher: Launcher, brief: Brief) -> AgentRun:
        """Raises if it cannot start. Nothing has changed yet."""
        if self.closed:
            raise Unavailable("the daemon is stopping; call again")
        return AgentRun(self._supervisor, tree, agent, launcher, brief)

    def begin(self, run: AgentRun, after: AgentRun | None = None) -> list[Record]:
        """Queue it. Returns what the caller has to save."""
        tree, agent = run.tree, run.agent
        agent.status = "running"
        tree.agents[agent.id], tree.turns[run.turn.id] = agent, run.turn
        tree.users += 1
        self.runs[run] = asyncio.create_task(self._see_through(run, self.runs[after] if after else None))
        return [agent, run.turn]

    def wake(self, tree: AgentTree, agent: Agent, launcher: Launcher, extra: Sequence[Mail] = ()) -> list[Record]:
        """Begin a turn of an idle child, in which it reads its mail. Returns what the caller has to save."""
        if reason := unavailable_reason(agent):
            raise Conflict(f"{agent.id!r} is unavailable: {reason}")
        if len(tree.turns_of(agent)) >= launcher.settings.max_turns:
            raise Conflict(f"{agent.id!r} has had its {launcher.settings.max_turns} turns (max_turns under [crew])")
        unread = [*tree.unread(agent.id), *extra]
        brief = Brief("\n\n".join(mail_text(tree, mail) for mail in unread), child_instructions(agent))
        return [*self.begin(self.prepare(tree, agent, launcher, brief)), *claim(unread)]

    async def cancel(self, agents: Sequence[Agent], by: str) -> list[str]:
        """The ids of the turns that it ended. Their processes are gone when it returns."""
        turns = []
        while runs := [run for run in map(self.run_of, agents) if run]:  # Mail may wake one that has just finished.
            for run in runs:
                run.cancelled_by = by
                run.stop("cancelled", f"It was cancelled by {by}.")
            await asyncio.wait([self.runs[run] for run in runs])
            turns += [run.turn.id for run in runs if run.turn.status == "cancelled"]
        return turns

    async def close(self) -> None:
        self.closed = True
        for run in self.runs:
            run.stop("broken", STOPPED, "interrupted")
        await asyncio.gather(*self.runs.values())

    async def _see_through(self, run: AgentRun, after: "asyncio.Task[None] | None") -> None:
        try:
            if after is None or await run.unless_stopped(asyncio.shield(after)):
                await self._in_its_place(run)
            # A job answers to the turn that started it.
            await self.cancel([job for job in run.tree.children(run.agent.id) if job.role], run.agent.id)
            run.conclude()
            await run.tree.save(run.agent, run.turn, *self._report(run))
        except Exception:
            log.exception("could not record the turn of %s", run.agent.id)
        finally:
            run.tree.users -= 1
            del self.runs[run]

    async def _in_its_place(self, run: AgentRun) -> None:
        depth = run.agent.depth
        while self._taken[depth] >= run.launcher.settings.max_concurrent and not run.stopping.done():
            await run.unless_stopped(asyncio.create_task(self._freed.wait()))
        if run.stopping.done():
            return
        self._taken[depth] += 1
        try:
            await run.perform()
        finally:
            self._taken[depth] -= 1
            self._freed.set()
            self._freed = asyncio.Event()

    def _report(self, run: AgentRun) -> list[Record]:
        """Tell the parent, and wake whoever is idle with mail to read. What was cancelled or has failed stays so."""
        tree, agent = run.tree, run.agent
        known = run.cancelled_by == agent.parent_id and run.turn.status == "cancelled"
        result = Mail(source=agent.id, destination=agent.parent_id, turn_id=run.turn.id, delivered=known)
        tree.mail.append(result)
        changed: list[Record] = [result]
        for reader in () if run.cancelled_by else (agent, tree.agents.get(agent.parent_id)):
            if reader and reader.status == "completed" and not reader.deleted and tree.unread(reader.id):
                try:
                    changed += self.wake(tree, reader, run.launcher)
                except ForemanError as error:
                    log.info("mail stays unread: %s", error)
        return changed
