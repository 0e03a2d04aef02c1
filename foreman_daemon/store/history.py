"""The queries behind `digest`: what recent sessions were asked, how each job ended, and every objection."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from foreman_daemon.core.clock import steady_time
from foreman_daemon.core.record import Detail
from foreman_daemon.store.database import Database, Row, Sql

Part = TypeVar("Part", bound=BaseModel)
_RECENT = "FROM sessions WHERE seen_at >= :since AND expires_at > :now"
_SESSIONS = Sql(f"SELECT * {_RECENT}")
_MILESTONES = Sql(f"""
    SELECT id, at, kind, summary, action, session, json_remove(
        detail, '$.consultations', '$.readings', '$.output', '$.notes',
        CASE WHEN json_extract(detail, '$.receipt.marks') IS NULL THEN '$.diff' ELSE '$.output' END
    )
    FROM decisions
    WHERE session IN (SELECT id {_RECENT}) AND (kind IN ('prompt', 'finish', 'interrupt') OR rule != '')
""")
_PARTS = Sql(
    "SELECT session, state FROM session_parts WHERE session IN (SELECT value FROM json_each(:rows)) AND name = :name"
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
    """Of each session that has been seen since then, from its beginning, because a job may have begun before."""
    recent = {"since": since, "now": steady_time()}
    rows = await database.browse(_MILESTONES(**recent))
    return await asyncio.to_thread(_joined, await database.browse(_SESSIONS(**recent)), rows)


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
    rows = await database.browse(_PARTS(rows=json.dumps(list(session_rows)), name=name))
    return await asyncio.to_thread(lambda: {row: model.model_validate_json(state) for row, state in rows})
