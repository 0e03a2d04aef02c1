"""One session's children with their turns and mail: in memory, and in step with the database."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict

from foreman_daemon.core.errors import Conflict, NotFound
from foreman_daemon.core.events import Json, SessionKey
from foreman_daemon.core.known_secrets import add_secrets
from foreman_daemon.core.redaction import redact_json
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.crew.records import ROOT, Agent, AgentTurn, Mail, Record
from foreman_daemon.store import crew as store
from foreman_daemon.store.database import Database

MOST_CACHED = 16
_TABLES = {Agent: store.agents, AgentTurn: store.turns, Mail: store.mail}
# Records and files are found by these, so they are stored as they are.
_KEYS = ("id", "agent_id", "turn_id", "source", "destination", "session_id", "cwd", "session_file")


class AgentTree:
    """Each change is made without an `await` in it and saved afterwards, so no change needs a lock."""

    def __init__(self, database: Database, key: SessionKey) -> None:
        self.key = key
        self.agents: dict[str, Agent] = {}
        self.turns: dict[str, AgentTurn] = {}
        self.mail: list[Mail] = []
        self.waits: list[tuple[str, str]] = []  # Who waits for whom.
        self.secrets: set[str] = set()  # Of all its callers: one may save the text that another wrote.
        self.revision = 0
        self.users = 0
        self._database = database
        self._changed = asyncio.Event()
        self._storing = asyncio.Lock()
        self._loaded = False

    async def load(self) -> None:
        if self._loaded:
            return
        async with self._storing:
            if not self._loaded:
                agents, turns, mail = [await store.records(self._database, t, self.key) for t in _TABLES.values()]
                self.agents = {each["id"]: Agent(**each) for each in map(json.loads, agents)}
                self.turns = {each["id"]: AgentTurn(**each) for each in map(json.loads, turns)}
                self.mail = [Mail(**each) for each in map(json.loads, mail)]
                self._loaded = True

    async def save(self, *records: Record, dropped: Sequence[AgentTurn | Mail] = ()) -> None:
        """Commit these as they are now, and then tell those who wait."""
        add_secrets(self.secrets)
        try:
            async with self._storing:
                fields = [asdict(record) for record in records]
                texts, now = await asyncio.to_thread(lambda: [_redacted(each) for each in fields]), time.time()
                statements = [
                    store.put(_TABLES[type(record)], self.key, record.id, now, each.get("status") == "running", text)
                    for record, each, text in zip(records, fields, texts, strict=True)
                ]
                drops = [store.drop(_TABLES[type(record)], self.key, record.id) for record in dropped]
                await self._database.commit([*statements, *drops])
        finally:
            self.announce()

    def announce(self) -> None:
        self.revision += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def until(self, holds: Callable[[], object], timeout_ms: float | None) -> None:
        """Returns when `holds()` does, or when the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(None if timeout_ms is None else timeout_ms / 1000):
                while not holds():
                    await self._changed.wait()

    def below(self, ancestor_id: str) -> list[Agent]:
        """Its descendants that are not deleted, each after its parent."""
        return [agent for agent in self.agents.values() if agent.is_below(ancestor_id) and not agent.deleted]

    def children(self, parent_id: str) -> list[Agent]:
        return [agent for agent in self.below(parent_id) if agent.parent_id == parent_id]

    def descendant(self, caller_id: str, agent_id: str) -> Agent:
        """A child may be named by its whole id, or by what follows the caller's."""
        return self.pick([agent_id, child_id(caller_id, agent_id)], lambda agent: agent.is_below(caller_id))

    def pick(self, ids: Sequence[str], in_reach: Callable[[Agent], bool]) -> Agent:
        for agent in filter(in_reach, filter(None, map(self.agents.get, ids))):
            if agent.deleted:
                raise Conflict(f"the agent {agent.id!r} was deleted")
            return agent
        known = listing([agent.id for agent in self.below(ROOT) if in_reach(agent)], 20) or "none"
        raise NotFound(f"there is no agent {excerpt(ids[0], 200)!r} within your reach, which has: {known}")

    def turns_of(self, agent: Agent) -> list[AgentTurn]:
        return [turn for turn in self.turns.values() if turn.agent_id == agent.id]

    def unread(self, destination: str) -> list[Mail]:
        return [mail for mail in self.mail if mail.destination == destination and not mail.delivered]


def child_id(parent_id: str, own: str) -> str:
    return own if parent_id == ROOT else f"{parent_id}.{own}"


def claim(mail: Iterable[Mail]) -> list[Mail]:
    """Marks it as delivered. The caller saves it."""
    claimed = list(mail)
    for each in claimed:
        each.delivered = True
    return claimed


def _redacted(fields: Json) -> str:
    return json.dumps(fields | {name: redact_json(value) for name, value in fields.items() if name not in _KEYS})


class Forest:
    """The trees that are in memory: those in use, and a few that were used last."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.trees: dict[SessionKey, AgentTree] = {}  # The least recently used first.

    @asynccontextmanager
    async def hold(self, key: SessionKey) -> AsyncIterator[AgentTree]:
        tree = self.trees[key] = self.trees.pop(key) if key in self.trees else AgentTree(self._database, key)
        tree.users += 1
        try:
            await tree.load()
            yield tree
        finally:
            tree.users -= 1
            for idle in [other.key for other in self.trees.values() if not other.users][:-MOST_CACHED]:
                del self.trees[idle]
