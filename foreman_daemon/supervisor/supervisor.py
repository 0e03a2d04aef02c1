"""The path of every event: admit, gather, judge, record."""

import asyncio
import json
import os
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from foreman_daemon.advisors.panel import Panel
from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import Config, ConfigSource
from foreman_daemon.core.case import Case, Place
from foreman_daemon.core.errors import Invalid, NotFound
from foreman_daemon.core.events import Envelope
from foreman_daemon.core.session import Phase, Session
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.hosts.registry import host_for
from foreman_daemon.hosts.wire import read_document
from foreman_daemon.judge.engine import contained, decide, examine, open_case
from foreman_daemon.store import decisions, sessions
from foreman_daemon.store.database import Database, Query
from foreman_daemon.supervisor.feed import Feed
from foreman_daemon.supervisor.guarding import Guarding
from foreman_daemon.supervisor.identity import Delivery, Identity, earlier_answer, identities
from foreman_daemon.supervisor.recording import decision_row, numbered
from foreman_daemon.supervisor.residents import Resident, Residents
from foreman_daemon.supervisor.surveying import Surveying
from foreman_daemon.workspace.checkpoints import Checkpoints
from foreman_daemon.workspace.git import find_root

T = TypeVar("T")
SILENCE = b"{}"
LARGE_EVENT = 128 * 1024  # Bytes. A larger event is read in a thread, so that other sessions do not wait for it.


class Supervisor:
    def __init__(self, layout: Layout, database: Database, last_decision_id: int) -> None:
        self.layout, self.database = layout, database
        self.configs = ConfigSource(layout.data_dir)
        self.checkpoints = Checkpoints(layout.data_dir)
        self.panel = Panel(database)
        self.feed = Feed()
        self.feed.latest = self._last_id = last_decision_id
        self._residents = Residents()
        self._guarding = Guarding(database, self.checkpoints)
        self._surveying = Surveying(self.checkpoints, self._guarding)

    async def hook(self, client: str, body: bytes, variables: Mapping[str, str], delivery: Delivery) -> bytes:
        """Answer a host's event in its own format. The answer is committed before it is returned."""
        host = host_for(client)
        if self.layout.paused:
            return SILENCE
        large = len(body) > LARGE_EVENT
        document = await _compute(large, lambda: read_document(body))
        envelope = host.parse(document, variables)
        if envelope is None:
            return SILENCE

        def render(verdict: Verdict) -> bytes:
            return json.dumps(host.render(document, envelope, verdict), separators=(",", ":")).encode()

        config = self.configs.load(variables)
        known = await _compute(large, lambda: identities(envelope, document, delivery))
        async with self._residents.hold(envelope.key) as resident:
            stored = await self._admit(resident, envelope, config)
            if (answer := await earlier_answer(self.database, stored.session.row, known, delivery)) is not None:
                return answer
            return (await self._supervise(stored, envelope, config, large, known, render))[1]

    async def judge(self, envelope: Envelope, variables: Mapping[str, str]) -> tuple[Verdict, Session | None]:
        """Judge and record an event that arose inside the daemon, such as a child's answer."""
        if self.layout.paused:
            return Verdict(), None
        config = self.configs.load(variables)
        async with self._residents.hold(envelope.key) as resident:
            stored = await self._admit(resident, envelope, config)
            return (await self._supervise(stored, envelope, config, False, (), lambda _: b""))[0], stored.session

    async def allow(self, decision_id: int) -> decisions.Decided:
        """The user overrules a refused call, for that call in that session."""
        decided = await decisions.find_decision(self.database, decision_id)
        if decided is None:
            raise NotFound(f"there is no decision {decision_id}; `foremand log` lists them")
        if not decided.detail.call:
            raise Invalid(f"decision {decision_id} refused no tool call, so there is nothing to allow")
        async with self._residents.hold(decided.key) as resident:
            stored = resident.stored or await sessions.find(self.database, decided.key)
            if stored is None:
                raise NotFound(f"the session of decision {decision_id} has expired")
            work = stored.session.work
            work.overruled = [
                *(call for call in work.overruled[-50:] if call != decided.detail.call),
                decided.detail.call,
            ]
            if work.stopped_by:
                work.stopped_by, work.phase = None, Phase.WORKING
            await self.database.commit(stored.changes())
        return decided

    async def _admit(self, resident: Resident, envelope: Envelope, config: Config) -> sessions.Stored:
        now = time.time()
        if resident.stored is None or resident.stored.expires_at <= now:
            fresh = Session(key=envelope.key, cwd=envelope.cwd, parent=envelope.parent, started_at=now, seen_at=now)
            resident.stored = await sessions.find_or_create(self.database, fresh, now + config.session_ttl)
        return resident.stored

    async def _supervise(
        self,
        stored: sessions.Stored,
        envelope: Envelope,
        config: Config,
        large: bool,
        known: Sequence[Identity],
        render: Callable[[Verdict], bytes],
    ) -> tuple[Verdict, bytes]:
        began = time.perf_counter()
        place = self._place(envelope.cwd, config.variables)
        case = Case(
            stored.session, envelope.event, place, time.time(), config.settings, config.variables, envelope.subagent
        )
        await _compute(large, lambda: open_case(case, envelope.work_id))
        with contained(case, "gathering what is at stake"):
            await self._guarding.gather(case)
        with contained(case, "surveying the working tree"):
            await self._surveying.gather(case, self.panel.wanted_commands(case))
        findings = await _compute(large, lambda: examine(case))
        findings += await self.panel.advise(case, findings)
        verdict = decide(case, findings)
        statements: list[Query] = []
        with contained(case, "the guard's bookkeeping"):
            statements += await self._guarding.settle(case, verdict)

        # Nothing is awaited between taking an id and queueing its commit, so ids are committed in order.
        decision_id = self._last_id = self._last_id + 1
        verdict = numbered(case, verdict, decision_id)
        answer = render(verdict)
        case.detail.elapsed_ms = round((time.perf_counter() - began) * 1000, 2)
        stored.expires_at = time.time() + config.session_ttl
        statements += [*stored.changes(), decision_row(case, verdict)]
        statements += [
            decisions.ADD_REPLAY(
                session=case.session.row, identity=name, digest=digest, answer=answer, decision=decision_id
            )
            for name, digest, _ in known
        ]
        await self.database.commit(statements)
        self.feed.publish(decision_id)
        return verdict, answer

    def _place(self, cwd: str, variables: Mapping[str, str]) -> Place:
        cwd, home = os.path.realpath(cwd), os.path.realpath(variables.get("HOME") or os.path.expanduser("~"))
        return Place(cwd, find_root(cwd), home, self.layout.data_dir)


async def _compute(large: bool, work: Callable[[], T]) -> T:
    return await asyncio.to_thread(work) if large else work()
