"""Writes decisions and replay records."""

from typing import NamedTuple

from sqlalchemy import bindparam, column, insert, select, table

from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.record import Detail
from foreman_daemon.store.database import Database, Prepared, query
from foreman_daemon.store.tables import decisions, replays, sessions

ADD_DECISION = Prepared(insert(decisions))
ADD_REPLAY = Prepared(insert(replays).prefix_with("OR REPLACE"))
_REPLAY = Prepared(
    select(replays.c.digest, replays.c.answer).where(
        replays.c.session == bindparam("row"), replays.c.identity == bindparam("identity")
    )
)
_DECISION = Prepared(
    select(sessions.c.client, sessions.c.session_id, decisions.c.summary, decisions.c.detail)
    .join_from(decisions, sessions)
    .where(decisions.c.id == bindparam("id"))
)


class Replay(NamedTuple):
    digest: str
    answer: bytes


class Decided(NamedTuple):
    key: SessionKey
    summary: str
    detail: Detail


async def find_replay(database: Database, session_row: int, identity: str) -> Replay | None:
    rows = await database.rows(_REPLAY(row=session_row, identity=identity))
    return Replay(*rows[0]) if rows else None


async def find_decision(database: Database, decision_id: int) -> Decided | None:
    for client, session_id, summary, detail in await database.rows(_DECISION(id=decision_id)):
        return Decided(SessionKey(client, session_id), summary, Detail.model_validate_json(detail))
    return None


async def last_decision_id(database: Database) -> int:
    """The highest id ever given, even if its row has been freed."""
    counters = table("sqlite_sequence", column("name"), column("seq"))
    rows = await database.rows(query(select(counters.c.seq).where(counters.c.name == decisions.name)))
    return int(rows[0][0]) if rows else 0
