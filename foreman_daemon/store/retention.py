"""Frees expired sessions and the oldest decisions, in small commits so that no hook waits long."""

from sqlalchemy import ColumnElement, Table, delete, select, tuple_

from foreman_daemon.store.database import Database
from foreman_daemon.store.decisions import last_decision_id
from foreman_daemon.store.statements import query_of
from foreman_daemon.store.tables import decisions, replays, sessions

ROWS_AT_ONCE = 500
SESSIONS_AT_ONCE = 10  # Each takes all of its rows with it.


async def free_old_rows(database: Database, now: float, max_decisions: int) -> None:
    await _drain(database, sessions, sessions.c.expires_at <= now, SESSIONS_AT_ONCE)
    floor = await last_decision_id(database) - max_decisions
    if await _drain(database, decisions, decisions.c.id <= floor):
        # A work id stays as long as its session: forgetting it would give old work a new continuation.
        await _drain(database, replays, (replays.c.decision <= floor) & (replays.c.identity < "work:"))


async def _drain(database: Database, table: Table, is_old: ColumnElement[bool], at_once: int = ROWS_AT_ONCE) -> bool:
    """Whether any row was old."""
    some = select(*table.primary_key).where(is_old).limit(at_once).correlate(None)
    query, freed = query_of(delete(table).where(tuple_(*table.primary_key).in_(some))), False
    while True:
        async with database.writing() as connection:
            if not (await connection.execute(*query)).rowcount:
                return freed
        freed = True
