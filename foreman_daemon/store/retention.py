"""Frees expired sessions and the oldest decisions, in small commits so that no hook waits long."""

from foreman_daemon.store.database import Database, Query, Sql
from foreman_daemon.store.decisions import last_decision_id

BATCH = 500

_FREE_SESSIONS = Sql("DELETE FROM sessions WHERE id IN (SELECT id FROM sessions WHERE expires_at <= :now LIMIT 10)")
_FREE_DECISIONS = Sql("DELETE FROM decisions WHERE id IN (SELECT id FROM decisions WHERE id <= :floor LIMIT :batch)")
# A work id stays as long as its session: forgetting it would give old work a new continuation.
_FREE_REPLAYS = Sql("""
    DELETE FROM replays WHERE (session, identity) IN
        (SELECT session, identity FROM replays WHERE decision <= :floor AND identity < 'work:' LIMIT :batch)
""")


async def free_old_rows(database: Database, now: float, max_decisions: int) -> None:
    await _drain(database, _FREE_SESSIONS(now=now))
    floor = await last_decision_id(database) - max_decisions
    if await _drain(database, _FREE_DECISIONS(floor=floor, batch=BATCH)):
        await _drain(database, _FREE_REPLAYS(floor=floor, batch=BATCH))


async def _drain(database: Database, statement: Query) -> bool:
    freed = False
    while await database.transact(lambda transaction: transaction.run(statement)):
        freed = True
    return freed
