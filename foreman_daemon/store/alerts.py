"""The causes for which an alert has been sent. They are replay records, and go with their session."""

from sqlalchemy import func, select
from sqlalchemy.dialects import sqlite

from foreman_daemon.core.events import SessionKey
from foreman_daemon.store.database import Database
from foreman_daemon.store.statements import query_of
from foreman_daemon.store.tables import decisions, replays, sessions


async def claim_cause(database: Database, key: SessionKey, cause: str) -> bool:
    """True the first time. A session that has expired remembers none."""
    has_key = (sessions.c.client == key.client) & (sessions.c.session_id == key.session_id)
    async with database.writing() as connection:
        for (row,) in await connection.run(select(sessions.c.id).where(has_key)):
            latest = select(func.coalesce(func.max(decisions.c.id), 0)).scalar_subquery()
            record = {"session": row, "identity": f"alert:{cause}", "digest": "", "answer": b"", "decision": latest}
            added = sqlite.insert(replays).values(record).on_conflict_do_nothing()
            return bool((await connection.execute(*query_of(added))).rowcount)
    return True
