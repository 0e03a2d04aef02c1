"""Answers the inspection routes. It knows no HTTP, so `foremand` can also use it when no daemon runs."""

import time
from dataclasses import dataclass
from typing import get_args

from pydantic import BaseModel, Field

from foreman_daemon.advisors.status import JudgeStatus, SessionBudget, judge_status, session_budgets
from foreman_daemon.api.digest import concerns_since
from foreman_daemon.api.digest.late import standing_failures
from foreman_daemon.api.digest.views import Concern
from foreman_daemon.client import pauses
from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import Config
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.errors import Conflict, NotFound
from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.receipt import Receipt
from foreman_daemon.core.session import Phase, Session, StallKind
from foreman_daemon.core.text import clip, listing, storable
from foreman_daemon.core.watches import WatchStatus
from foreman_daemon.crew.status import AgentLine, crew_status
from foreman_daemon.judge.catalog import RULES
from foreman_daemon.store import browsing, watches
from foreman_daemon.store.database import Database
from foreman_daemon.store.history import time_of_prompt
from foreman_daemon.store.views import Decision, DecisionFilter, LastObjection
from foreman_daemon.supervisor.problems import problems_of
from foreman_daemon.supervisor.recording import shown_receipt
from foreman_daemon.version import VERSION

PAGE = 100
JOB_SHOWN = 1000
# How far `status` looks for what earlier jobs have left: from the latest event, and no further than either of these.
LOOK_BACK_SECONDS = 86400
LOOK_BACK_PROMPTS = 200


class SessionView(BaseModel):
    session_id: str
    client: str
    cwd: str
    root: str | None = Field(description="The top of the git repository around `cwd`.")
    parent: SessionKey | None = Field(description="The client and id of the session that started this one.")
    started_at: float
    seen_at: float
    ended: bool
    steps: int = Field(description="Tool calls so far.")
    job: str = Field(description="What the user asked for, shortened.")
    jobs: int = Field(0, description="How many it has had, with this one.")
    phase: Phase | StallKind
    stalled_by: str = Field("", description="In the phases `waiting` and `error`: what the host asks, or the error.")
    tests: str
    receipt: Receipt | None = Field(description="Of the current work, once it has reached a finish.")
    receipt_text: str = Field("", description="What a host shows of it, under the `receipts` setting.")
    last_objection: LastObjection | None
    budget: SessionBudget | None = Field(description="Null until the session has asked a decision model.")

    @property
    def needs_user(self) -> bool:
        return self.phase in get_args(StallKind) and not (self.ended or self.parent)


class SessionPage(BaseModel):
    sessions: list[SessionView] = Field(description="The most recently seen first.")
    total: int
    next: int | None = Field(description="The `offset` of the next page.")


class PauseView(BaseModel):
    repository: str | None = Field(description="Null for everywhere.")
    until: float | None = Field(description="Null for until `foremand resume`.")


class LateView(BaseModel):
    client: str
    session_id: str
    kind: CheckKind
    status: WatchStatus
    text: str


class Status(BaseModel):
    running: bool
    pid: int | None
    socket: str
    version: str
    started_at: float | None
    data_dir: str
    paused: bool = Field(description="Everywhere.")
    pauses: list[PauseView] = []
    mode: str
    problems: list[str]
    judge: JudgeStatus
    sessions: list[SessionView] = Field(
        description=f"The {PAGE} most recently seen: those that wait or died first, then the latest."
    )
    sessions_total: int
    agents: list[AgentLine]
    earlier: list[Concern] = Field([], description="What recent jobs before each session's latest have left.")
    late: list[LateView] = Field(
        [], description="CI and background checks: each session's latest, and what still fails."
    )


class DecisionPage(BaseModel):
    decisions: list[Decision] = Field(description="The newest first.")
    next: str | None = Field(description="The `before` of the next page.")


class Explanation(Decision):
    rules: dict[str, dict[str, str]] = Field(description="`summary`, `why` and `instead` of each built-in rule named.")


@dataclass(frozen=True, slots=True)
class Inspector:
    layout: Layout
    database: Database
    config: Config

    async def status(self, pid: int | None = None, started_at: float | None = None) -> Status:
        settings, variables = self.config.settings, self.config.variables
        page = await self.sessions()
        return Status(
            running=pid is not None,
            pid=pid,
            socket=self.layout.socket,
            version=VERSION,
            started_at=started_at,
            data_dir=self.layout.data_dir,
            paused=self.layout.paused,
            pauses=[
                PauseView(repository=each.repository and storable(each.repository), until=each.until)
                for each in pauses.in_force(self.layout)
            ],
            mode=settings.mode,
            problems=problems_of(self.layout, self.config),
            judge=await judge_status(self.database, settings, variables),
            sessions=sorted(page.sessions, key=lambda each: not each.needs_user),
            sessions_total=page.total,
            agents=await crew_status(self.database),
            earlier=await self._earlier(page.sessions),
            late=await self._late(),
        )

    async def _late(self) -> list[LateView]:
        now, stored = time.time(), await watches.stored(self.database)
        recent = [each for each in stored if each.started_at > now - LOOK_BACK_SECONDS]
        latest = {(each.session, each.check): each for each in recent}.values()
        shown = await standing_failures(self.database, recent, 0)
        shown += (each for each in latest if each.is_running(now) or each.status in ("passed", "unknown"))
        return [LateView(**w.session._asdict(), kind=w.kind, status=w.status, text=w.text) for w in shown]

    async def _earlier(self, shown: list[SessionView]) -> list[Concern]:
        begun = [each.started_at for each in shown if each.jobs > 1]
        if not begun:
            return []
        oldest_prompt = await time_of_prompt(self.database, LOOK_BACK_PROMPTS - 1)
        since = max(min(begun), shown[0].seen_at - LOOK_BACK_SECONDS, oldest_prompt)
        concerns = await concerns_since(self.database, since)
        return [concern for concern in concerns if concern.earlier]

    async def sessions(self, session: str = "", client: str = "", limit: int = PAGE, offset: int = 0) -> SessionPage:
        found = await browsing.recent_sessions(self.database, limit, offset, session, client)
        total = await browsing.count_sessions(self.database, session, client)
        following = offset + limit if offset + limit < total else None
        return SessionPage(sessions=await self._views(found), total=total, next=following)

    async def session(self, session_id: str, client: str = "") -> SessionView:
        found = await browsing.recent_sessions(self.database, PAGE, 0, session_id, client, exact=True)
        if not found:
            raise NotFound(f"there is no session {clip(session_id, 200)!r}, or it has expired")
        if len(found) > 1:
            raise Conflict(f"{listing([each.key.client for each in found])} each have this session; add ?client=")
        return (await self._views(found))[0]

    async def _views(self, found: list[Session]) -> list[SessionView]:
        rows = [session.row for session in found]
        objections = await browsing.last_objections(self.database, rows)
        budgets = await session_budgets(self.database, self.config.settings, rows)
        return [
            SessionView(
                **session.key._asdict(),
                **session.model_dump(include={"cwd", "root", "parent", "started_at", "seen_at", "ended"}),
                steps=session.step,
                job=clip(session.job.text, JOB_SHOWN),
                jobs=session.job.number,
                phase=session.work.stall.kind if session.work.stall else session.work.phase,
                stalled_by=session.work.stall.text if session.work.stall else "",
                tests=session.ledger.state(),
                receipt=session.work.receipt,
                receipt_text=self._receipt_text(session),
                last_objection=objections.get(session.row),
                budget=budgets.get(session.row),
            )
            for session in found
        ]

    def _receipt_text(self, session: Session) -> str:
        """During a pause no finish is judged, and a host would show the last job's receipt for the present one."""
        text = shown_receipt(session.work.receipt, self.config.settings)
        return "" if text and pauses.pause_at(self.layout, session.cwd) else text

    async def decisions(self, selection: DecisionFilter, before: int | None = None, limit: int = PAGE) -> DecisionPage:
        below = browsing.LAST_ID if before is None else before
        found = await browsing.decisions_before(self.database, selection, below, limit + 1)
        return DecisionPage(decisions=found[:limit], next=found[limit - 1].id if len(found) > limit else None)

    async def decision(self, decision_id: int) -> Explanation:
        for decision in await browsing.decisions_between(self.database, DecisionFilter(), decision_id, decision_id):
            named = [RULES[finding.rule] for finding in decision.detail.findings if finding.rule in RULES]
            rules = {rule.id: {"summary": rule.summary, "why": rule.why, "instead": rule.instead} for rule in named}
            return Explanation(**dict(decision), rules=rules)
        raise NotFound(f"there is no decision {decision_id}, or it has expired; `foremand log` lists them")
