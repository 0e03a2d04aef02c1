"""The path of every event: admit, gather, judge, record."""

import asyncio
import json
import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TypeVar

from foreman_daemon.advisors.model import Model, model_for
from foreman_daemon.advisors.panel import Panel
from foreman_daemon.client.layout import Layout
from foreman_daemon.client.missed import note_missed, take_missed, take_missed_calls
from foreman_daemon.client.pauses import pause_at
from foreman_daemon.client.wire import paused_answer
from foreman_daemon.config.source import Config, ConfigSource
from foreman_daemon.core.case import Case, Place
from foreman_daemon.core.clock import steady_time
from foreman_daemon.core.errors import Invalid, NotFound
from foreman_daemon.core.events import Envelope, Finish, Notice, Prompt, Shell, ToolCall
from foreman_daemon.core.guard import WriteScope
from foreman_daemon.core.known_secrets import learn_secrets
from foreman_daemon.core.session import Session
from foreman_daemon.core.stakes import Write
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.hosts.registry import HOST_FILES, host_for, read_event, sender_of
from foreman_daemon.hosts.wire import read_document
from foreman_daemon.judge import reducer
from foreman_daemon.judge.catalog import RULES
from foreman_daemon.judge.containment import contained
from foreman_daemon.judge.engine import decide, enabled, examine, needed, open_case
from foreman_daemon.judge.finish.facts import COMMANDS
from foreman_daemon.judge.guard.effects.activity import write_scope_of
from foreman_daemon.judge.guard.facts import STAGING, SURVEY
from foreman_daemon.judge.readers.shell.limits import may_multiply
from foreman_daemon.judge.turns import overrule, supersede
from foreman_daemon.store import decisions, sessions
from foreman_daemon.store.database import Database
from foreman_daemon.store.ownership import Span, put_span
from foreman_daemon.store.statements import Query, query_of
from foreman_daemon.supervisor import safekeeping
from foreman_daemon.supervisor.alerts.occasions import alert_for
from foreman_daemon.supervisor.alerts.sender import AlertSender
from foreman_daemon.supervisor.extending.extensions import Extensions
from foreman_daemon.supervisor.facts import gather
from foreman_daemon.supervisor.facts.guard.scripts import with_own_scripts
from foreman_daemon.supervisor.facts.provider import Sources
from foreman_daemon.supervisor.feed import Feed
from foreman_daemon.supervisor.identity import (
    SILENCE,
    Delivery,
    Identity,
    duplicate_key,
    earlier_answer,
    identities,
    replay_rows,
    source_of,
    was_heard,
)
from foreman_daemon.supervisor.late.ci import CiWatcher
from foreman_daemon.supervisor.late.watches import Watches
from foreman_daemon.supervisor.problems import Outsiders, problems_of, tell_once
from foreman_daemon.supervisor.projects import Projects, in_its_tree, may_have_strayed
from foreman_daemon.supervisor.recording import decision_row, numbered
from foreman_daemon.supervisor.result_keeper import ResultKeeper
from foreman_daemon.supervisor.session_cache import CachedSession, SessionCache
from foreman_daemon.workspace.checkpoints import Checkpoints
from foreman_daemon.workspace.git import find_root
from foreman_daemon.workspace.scope import in_scope
from foreman_daemon.workspace.stamps import file_clock

T = TypeVar("T")
# Past these sizes the work is done in a thread, so that other sessions do not wait for it.
LARGE_EVENT = 32 * 1024
LONG_COMMAND = 2048
RECORDING_SECONDS = 4  # Kept back from a caller's time, for the rules and the commit.


@dataclass(slots=True)
class _Arrival:
    envelope: Envelope
    config: Config
    place: Place
    projects: Projects
    large: bool = False
    hears_before_calls: bool = True
    identities: Sequence[Identity] = ()
    duplicate_key: str = ""
    source: str = ""
    deadline: float = math.inf  # For the facts and the model.
    render: Callable[[Verdict], bytes] = lambda verdict: SILENCE


class Supervisor:
    def __init__(self, layout: Layout, database: Database, last_decision_id: int) -> None:
        self.layout, self.database = layout, database
        self.configs = ConfigSource(layout.data_dir, keeps_last_good=True)
        self.checkpoints = Checkpoints(layout.data_dir)
        self.results = ResultKeeper(database)
        self.extensions = Extensions(layout)
        self.panel = Panel(database)
        self.alerts = AlertSender(layout, database)
        self.watches = Watches(database, self.alerts)
        self.ci = CiWatcher(layout, self.configs, self.watches)
        self.feed = Feed()
        self.feed.latest = self._last_id = last_decision_id
        self._sessions = SessionCache()
        self._outsiders = Outsiders(self.configs)

    async def close(self) -> None:
        self.extensions.close()
        await self.ci.settled()
        await self.watches.close()
        await self.results.close()
        await self.panel.close()
        await self.alerts.close()

    async def hook(self, client: str, body: bytes, variables: Mapping[str, str], delivery: Delivery) -> bytes:
        """Answer a host's event in its own format. The answer is committed before it is returned."""
        host, large = host_for(client), len(body) > LARGE_EVENT
        if self.layout.paused:
            return await self._while_paused(host.client, body)
        document = await _compute(large, lambda: read_document(body))
        host = sender_of(host, document)
        envelope = await _compute(
            document.get("hook_event_name") in host.reads_at, lambda: read_event(host, document, variables)
        )
        if envelope is None:
            return SILENCE
        if pause_at(self.layout, envelope.cwd):
            return await self._while_paused(host.client, body)

        def render(verdict: Verdict) -> bytes:
            return json.dumps(host.adapter.render(document, envelope, verdict), separators=(",", ":")).encode()

        if (arrival := await self._arrive(envelope, variables)) is None:
            notice = await self._outsiders.notice(envelope, variables)
            return render(Verdict(notice=notice)) if notice else SILENCE
        arrival.large, arrival.hears_before_calls = large, getattr(host.adapter, "hears_before_calls", True)
        arrival.identities = await _compute(large, lambda: identities(envelope, document, delivery))
        arrival.duplicate_key = await _compute(large, lambda: duplicate_key(body))
        arrival.source, arrival.render = source_of(client, variables), render
        arrival.deadline = delivery.deadline - RECORDING_SECONDS
        answering = self._answer(arrival, delivery)
        # A finish may wait for minutes on evidence commands. If its host has given up, they are killed.
        return await (delivery.while_awaited(answering) if isinstance(envelope.event, Finish) else answering)

    async def _while_paused(self, client: str, body: bytes) -> bytes:
        await asyncio.to_thread(note_missed, self.layout, body)
        return paused_answer(client, body)

    async def _answer(self, arrival: _Arrival, delivery: Delivery) -> bytes:
        async with self._sessions.hold(arrival.envelope.key) as cached:
            stored = await self._admit(cached, arrival)
            earlier = cached.duplicates.answer_by_other_hook(arrival.duplicate_key, arrival.source)
            earlier = earlier or await earlier_answer(self.database, stored.session.row, arrival.identities, delivery)
            if earlier := earlier or cached.duplicates.answer_to(arrival.duplicate_key, arrival.envelope):
                return earlier
            _, answer = await self._supervise(stored, arrival)
            cached.duplicates.keep(arrival.duplicate_key, arrival.source, arrival.envelope, answer)
            return answer

    async def judge(self, envelope: Envelope, variables: Mapping[str, str]) -> tuple[Verdict, Session | None]:
        """Judge and record an event that arose inside the daemon, such as a child's answer."""
        if pause_at(self.layout, envelope.cwd) or (arrival := await self._arrive(envelope, variables)) is None:
            return Verdict(), None
        async with self._sessions.hold(envelope.key) as cached:
            stored = await self._admit(cached, arrival)
            return (await self._supervise(stored, arrival))[0], stored.session

    async def allow(self, decision_id: int) -> decisions.Decided:
        """The user overrules a refused call, for that call in that session."""
        decided = await decisions.find_decision(self.database, decision_id)
        if decided is None:
            raise NotFound(f"there is no decision {decision_id}; `foremand log` lists them")
        if not decided.detail.call:
            raise Invalid(f"decision {decision_id} refused no tool call, so there is nothing to allow")
        async with self._sessions.hold(decided.key) as cached:
            stored = cached.stored or await sessions.find(self.database, decided.key)
            if stored is None:
                raise NotFound(f"the session of decision {decision_id} has expired")
            overrule(stored.session.work, decided.detail.call)
            cached.duplicates.answers.clear()
            cached.duplicates.deliveries.clear()
            await self.database.commit(stored.changes())
        return decided

    async def _arrive(self, envelope: Envelope, variables: Mapping[str, str]) -> _Arrival | None:
        """None outside the repositories that the user has chosen."""
        config, cwd = self.configs.load(variables), os.path.realpath(envelope.cwd)
        learn_secrets(config.variables)
        home = _real_home(variables.get("HOME") or "~")
        place = Place(cwd, find_root(cwd), home, self.layout.data_dir, HOST_FILES)
        if may_have_strayed(place):
            stored = self._sessions.peek(envelope.key) or await sessions.find(self.database, envelope.key)
            place = in_its_tree(place, stored.session.root if stored else None, envelope.event)
        if not in_scope(place, config.settings.hooks.repositories):
            return None
        return _Arrival(envelope, self.configs.at(place, config), place, Projects(self.configs, config))

    async def _admit(self, cached: CachedSession, arrival: _Arrival) -> sessions.Stored:
        envelope, now, steady = arrival.envelope, time.time(), steady_time()
        if cached.stored is None or cached.stored.expires_at <= steady:
            fresh = Session(key=envelope.key, cwd=envelope.cwd, parent=envelope.parent, started_at=now, seen_at=now)
            cached.stored = await sessions.find_or_create(self.database, fresh, steady, arrival.config.session_ttl)
        session, missed = cached.stored.session, take_missed(self.layout, envelope.key.session_id)
        if missed is not None and not await was_heard(self.database, session, missed):
            supersede(session)
        if calls := take_missed_calls(self.layout, envelope.key.session_id):
            session.ledger.blind_at = max(ended for _, ended in calls)
            await self.database.commit(put_span(session.row, WriteScope.ALL_FILES, Span(*call)) for call in calls)
        return cached.stored

    async def _supervise(self, stored: sessions.Stored, arrival: _Arrival) -> tuple[Verdict, bytes]:
        began, envelope, config = time.perf_counter(), arrival.envelope, await self.extensions.extended(arrival.config)
        given = (stored.session, envelope.event, arrival.place, time.time(), config.settings, config.variables)
        case = Case(*given, envelope.subagent)
        slow = arrival.large or _may_be_slow(case)
        case = await _compute(slow, partial(open_case, case, envelope.work_id))
        case = await with_own_scripts(await arrival.projects.added_to(case))
        if isinstance(case.event, Prompt) and case.session.parent is None:
            problems = await asyncio.to_thread(problems_of, self.layout, config)
            tell_once(case, [*problems, *self.ci.problems.get(case.place.root, ())])
        elif isinstance(case.event, Finish):
            await self.ci.settled()
        rules = enabled(case, [*RULES.values(), *self.extensions.rules(config.settings)])
        model = None if isinstance(case.event, Notice) else model_for(case.variables)
        commands = self.panel.wanted_commands(case) if model else set()
        left = arrival.deadline - time.monotonic()
        deadline = arrival.deadline - (min(model.limits.decision_timeout_seconds, left / 2) if model else 0)
        parts = (self.database, self.results, self.checkpoints, self.extensions, arrival.projects, self.watches)
        sources = Sources(*parts, config.for_commands, needed(rules), commands, deadline)
        wanted = needed(rules) | ({COMMANDS} if sources.commands else set())
        await gather(case, wanted | ({SURVEY} if config.settings.checkpoints.enabled else set()), sources)
        slow = slow or not all(isinstance(effect, Write) for effect in case.effects)  # It may read the prompt.
        slow = slow or case.known(STAGING) is not None
        findings = await _compute(slow, partial(examine, case, rules))
        advice = await self.panel.advise(case, _hurried(model, arrival.deadline), findings) if model else []
        verdict = decide(case, findings + advice + self.watches.news_for(case, arrival.hears_before_calls))
        statements = [*safekeeping.found_at_prompt(case), *self.results.rows_of(case)]
        statements += map(query_of, self.watches.rows_of(case, verdict.action))
        if isinstance(case.event, ToolCall) and (case.effects or write_scope_of(case) is not None):
            await self.results.settled(case.session.row)  # The last check's code must be seen before it changes.
        if case.effects and not verdict.action.refuses:
            with contained(case, "keeping what the call changes"):
                statements += await safekeeping.before_call(case, sources)
        statements += safekeeping.activity_rows(case, reducer.settle(case, verdict, file_clock()))
        case.detail.elapsed_ms = round((time.perf_counter() - began) * 1000, 2)
        return await self._record(stored, arrival, case, verdict, statements)

    async def _record(
        self, stored: sessions.Stored, arrival: _Arrival, case: Case, verdict: Verdict, statements: list[Query]
    ) -> tuple[Verdict, bytes]:
        # Nothing is awaited between taking an id and queueing its commit, so ids are committed in order.
        decision_id = self._last_id = self._last_id + 1
        verdict = numbered(case, verdict, decision_id)
        answer = arrival.render(verdict)
        stored.expires_at = steady_time() + arrival.config.session_ttl
        replays = replay_rows(arrival.identities, case.session.row, answer, decision_id)
        await self.database.commit([*statements, *stored.changes(), decision_row(case, verdict), *replays])
        self.feed.publish(decision_id)
        self.results.take_versions(case)
        self.watches.note_decision(case, decision_id)
        self.ci.note(case, arrival.config.callers, decision_id)
        with contained(case, "the alert"):
            alert_for(self.alerts, arrival.config, arrival.envelope, case, verdict)
        return verdict, answer


@lru_cache(maxsize=8)
def _real_home(home: str) -> str:
    return os.path.realpath(os.path.expanduser(home))


def _hurried(model: Model, deadline: float) -> Model:
    left = round(max(deadline - time.monotonic(), 0), 1)
    if left >= model.limits.decision_timeout_seconds:
        return model
    return replace(model, limits=model.limits.model_copy(update={"decision_timeout_seconds": left}))


def _may_be_slow(case: Case) -> bool:
    operation = case.call.operation if case.call else None
    if isinstance(operation, Shell):
        return (
            len(operation.command) > LONG_COMMAND
            or bool(case.settings.guard.commands)
            or may_multiply(operation.command)
        )
    return isinstance(case.event, Prompt | Finish)


async def _compute(slow: bool, work: Callable[[], T]) -> T:
    return await asyncio.to_thread(work) if slow else work()
