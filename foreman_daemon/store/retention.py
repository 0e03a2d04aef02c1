"""Frees expired sessions, and the oldest decisions and results, in small commits so that no hook waits long."""

from sqlalchemy import ColumnElement, Table, delete, func, select, tuple_

from foreman_daemon.store.database import Database
from foreman_daemon.store.decisions import last_decision_id
from foreman_daemon.store.statements import query_of
from foreman_daemon.store.tables import decisions, replays, results, sessions

ROWS_AT_ONCE = 500
SESSIONS_AT_ONCE = 10  # Each takes all of its rows with it.
RESULT_DAYS = 30
MOST_RESULTS = 1000  # Of one repository.


async def free_old_rows(database: Database, now: float, max_decisions: int) -> None:
    await _drain(database, sessions, sessions.c.expires_at <= now, SESSIONS_AT_ONCE)
    floor = await last_decision_id(database) - max_decisions
    if await _drain(database, decisions, decisions.c.id <= floor):
        # A work id stays as long as its session: forgetting it would give old work a new continuation.
        await _drain(database, replays, (replays.c.decision <= floor) & (replays.c.identity < "work:"))


async def free_old_results(database: Database, now: float) -> None:
    await _drain(database, results, results.c.at < now - RESULT_DAYS * 86_400)
    crowded = select(results.c.repository).group_by(results.c.repository).having(func.count() > MOST_RESULTS)
    for (repository,) in await database.browse(crowded):
        here = results.c.repository == repository
        last_kept = select(results.c.at).where(here).order_by(results.c.at.desc()).offset(MOST_RESULTS - 1).limit(1)
        await _drain(database, results, here & (results.c.at < last_kept.correlate(None).scalar_subquery()))


async def _drain(database: Database, table: Table, is_old: ColumnElement[bool], at_once: int = ROWS_AT_ONCE) -> bool:
    """Whether any row was old."""
    some = select(*table.primary_key).where(is_old).limit(at_once).correlate(None)
    query, freed = query_of(delete(table).where(tuple_(*table.primary_key).in_(some))), False
    while True:
        async with database.writing() as connection:
            if not (await connection.execute(*query)).rowcount:
                return freed
        freed = True
