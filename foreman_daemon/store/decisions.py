"""Writes decisions and replay records."""

from typing import NamedTuple

from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.record import Detail
from foreman_daemon.store.database import Database, Sql

ADD_DECISION = Sql("""
    INSERT INTO decisions (id, session, at, step, kind, tool, summary, action, rule, reason, detail)
    VALUES (:id, :session, :at, :step, :kind, :tool, :summary, :action, :rule, :reason, :detail)
""")
ADD_REPLAY = Sql("""
    INSERT OR REPLACE INTO replays (session, identity, digest, answer, decision)
    VALUES (:session, :identity, :digest, :answer, :decision)
""")
_REPLAY = Sql("SELECT digest, answer FROM replays WHERE session = :row AND identity = :identity")
_DECISION = Sql("""
    SELECT client, session_id, summary, detail FROM decisions JOIN sessions ON sessions.id = decisions.session
    WHERE decisions.id = :id
""")
_LAST_ID = Sql("SELECT seq FROM sqlite_sequence WHERE name = 'decisions'")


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
    rows = await database.rows(_LAST_ID())
    return int(rows[0][0]) if rows else 0
