"""The queries behind `digest`: what recent sessions were asked, how each job ended, and every objection."""

import asyncio
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from pydantic import BaseModel
from sqlalchemy import case, func, select

from foreman_daemon.core.clock import steady_time
from foreman_daemon.core.record import Detail
from foreman_daemon.store.database import Database, Row, query
from foreman_daemon.store.tables import decisions, session_parts, sessions

Part = TypeVar("Part", bound=BaseModel)
_TURNING_POINTS = ("prompt", "finish", "interrupt")
_UNREAD = ("$.consultations", "$.readings", "$.output", "$.notes")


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
    """Of each session that has been seen since then, from its beginning, because a job may have begun before."""
    recent = sessions.c.seen_at >= since, sessions.c.expires_at > steady_time()
    diff = case((func.json_extract(decisions.c.detail, "$.receipt.marks").is_(None), "$.diff"), else_=_UNREAD[0])
    chosen = select(
        *decisions.c["id", "at", "kind", "summary", "action", "session"],
        func.json_remove(decisions.c.detail, *_UNREAD, diff).label("detail"),
    ).where(
        decisions.c.session.in_(select(sessions.c.id).where(*recent)),
        decisions.c.kind.in_(_TURNING_POINTS) | (decisions.c.rule != ""),
    )
    rows = await database.browse(query(chosen))
    return await asyncio.to_thread(_joined, await database.browse(query(select(sessions).where(*recent))), rows)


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
    wanted = func.json_each(str(list(session_rows))).table_valued("value")  # There may be more than SQLite binds.
    chosen = select(*session_parts.c["session", "state"]).where(
        session_parts.c.session.in_(select(wanted.c.value)), session_parts.c.name == name
    )
    rows = await database.browse(query(chosen))
    return await asyncio.to_thread(lambda: {row: model.model_validate_json(state) for row, state in rows})
