"""Writes decisions and replay records."""

from dataclasses import dataclass

from sqlalchemy import bindparam, column, insert, select, table

from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.record import Detail
from foreman_daemon.store.database import Database
from foreman_daemon.store.statements import Prepared, upsert
from foreman_daemon.store.tables import decisions, replays, sessions

ADD_DECISION = Prepared(insert(decisions))
ADD_REPLAY = Prepared(upsert(replays))
_REPLAY = Prepared(
    select(*replays.c["digest", "answer"]).filter_by(session=bindparam("session"), identity=bindparam("identity"))
)
_SEQUENCES = table("sqlite_sequence", column("name"), column("seq"))


@dataclass(frozen=True, slots=True)
class Replay:
    digest: str
    answer: bytes


@dataclass(frozen=True, slots=True)
class Decided:
    key: SessionKey
    summary: str
    detail: Detail


async def find_replay(database: Database, session_row: int, identity: str) -> Replay | None:
    rows = await database.rows(_REPLAY(session=session_row, identity=identity))
    return Replay(*rows[0]) if rows else None


async def find_decision(database: Database, decision_id: int) -> Decided | None:
    columns = *sessions.c["client", "session_id"], *decisions.c["summary", "detail"]
    found = select(*columns).join_from(decisions, sessions).where(decisions.c.id == decision_id)
    for client, session_id, summary, detail in await database.rows(found):
        return Decided(SessionKey(client, session_id), summary, Detail.model_validate_json(detail))
    return None


async def last_decision_id(database: Database) -> int:
    """The highest id ever given, even if its row has been freed."""
    rows = await database.rows(select(_SEQUENCES.c.seq).filter_by(name=decisions.name))
    return int(rows[0][0]) if rows else 0
