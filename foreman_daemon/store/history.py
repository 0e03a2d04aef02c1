"""The queries behind `digest`: what recent sessions were asked, how each job ended, and every objection."""

import asyncio
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from pydantic import BaseModel
from sqlalchemy import ColumnElement, case, func, select

from foreman_daemon.core.clock import steady_time
from foreman_daemon.core.record import Detail
from foreman_daemon.store.database import Database, Row
from foreman_daemon.store.statements import listed
from foreman_daemon.store.tables import decisions, session_parts, sessions

Part = TypeVar("Part", bound=BaseModel)
_SHORT_DETAIL = func.json_remove(
    decisions.c.detail,
    *("$.consultations", "$.readings", "$.output", "$.notes"),
    case((func.json_extract(decisions.c.detail, "$.receipt.marks").is_(None), "$.diff"), else_="$.output"),
)


class Milestone(NamedTuple):
    """A decision at a prompt, a finish or an interrupt, or one at which a rule spoke."""

    id: int
    at: float
    kind: str
    summary: str
    action: str
    detail: Detail  # Its `diff` is there only if its receipt has marks.


@dataclass(slots=True)
class SessionHistory:
    row: int
    client: str
    session_id: str
    folder: str  # The top of its repository, or else its working folder.
    parent_client: str | None
    seen_at: float
    ended: bool
    milestones: list[Milestone] = field(default_factory=list)  # The oldest first.


async def histories(database: Database, since: float) -> list[SessionHistory]:
    """Of each session that has been seen since then, with the whole of the job that was at work at that time."""
    is_recent = (sessions.c.seen_at >= since) & (sessions.c.expires_at > steady_time())
    first = case((sessions.c.started_at >= since, 0), else_=_start_of_job(since))
    rows = await database.browse(
        select(*decisions.c["id", "at", "kind", "summary", "action", "session"], _SHORT_DETAIL)
        # An outer join makes SQLite begin with the sessions, and read each one's decisions from `first` on.
        .outerjoin_from(sessions, decisions, (decisions.c.session == sessions.c.id) & (decisions.c.id >= first))
        .where(is_recent, decisions.c.kind.in_(("prompt", "finish", "interrupt")) | (decisions.c.rule != ""))
    )
    return await asyncio.to_thread(_joined, await database.browse(select(sessions).where(is_recent)), rows)


def _start_of_job(since: float) -> ColumnElement[int]:
    """The id at which the job begins that has a session's first decision since then."""
    row = decisions.alias()
    job = func.json_extract(row.c.detail, "$.job")
    own = select(row.c.id).where(row.c.session == sessions.c.id).limit(1).correlate(sessions)
    earlier = own.where(row.c.at < since).order_by(row.c.id.desc())
    following = own.where(row.c.id > earlier.scalar_subquery()).order_by(row.c.id)
    is_of_older_job = job != following.with_only_columns(job).scalar_subquery()
    is_unnumbered_prompt = job.is_(None) & (row.c.kind == "prompt")  # In 1.0.0, each prompt began a job.
    start = earlier.with_only_columns(case((is_unnumbered_prompt, row.c.id), else_=row.c.id + 1))
    return func.coalesce(start.where(is_of_older_job | is_unnumbered_prompt).scalar_subquery(), 0)


async def time_of_prompt(database: Database, back: int) -> float:
    """When the prompt came that has so many later ones, in all sessions. It is 0 if there is none."""
    prompts = select(decisions.c.at).filter_by(kind="prompt").order_by(decisions.c.id.desc())
    rows = await database.browse(prompts.offset(back).limit(1))
    return float(rows[0]["at"]) if rows else 0


def _joined(session_rows: list[Row], rows: list[Row]) -> list[SessionHistory]:
    milestones = defaultdict(list)
    for *columns, session, detail in sorted(rows, key=lambda row: row["id"]):
        milestones[session].append(Milestone._make([*columns, Detail.model_validate_json(detail)]))
    return [
        SessionHistory(
            row["id"],
            row["client"],
            row["session_id"],
            row["root"] or row["cwd"],
            row["parent_client"],
            row["seen_at"],
            bool(row["ended"]),
            milestones[row["id"]],
        )
        for row in session_rows
        if row["id"] in milestones
    ]


async def parts_of(database: Database, session_rows: Collection[int], name: str, model: type[Part]) -> dict[int, Part]:
    """One part of the present state of each of those sessions."""
    if not session_rows:
        return {}
    parts = select(*session_parts.c["session", "state"]).filter_by(name=name)
    rows = await database.browse(parts.where(session_parts.c.session.in_(listed(session_rows))))
    return await asyncio.to_thread(lambda: {row: model.model_validate_json(state) for row, state in rows})
