"""Frees expired sessions and the oldest decisions, in small commits so that no hook waits long."""

from sqlalchemy import bindparam, delete, select, tuple_

from foreman_daemon.store.database import Database, Prepared, Query
from foreman_daemon.store.decisions import last_decision_id
from foreman_daemon.store.tables import decisions, replays, sessions

BATCH = 500

_EXPIRED = select(sessions.c.id).where(sessions.c.expires_at <= bindparam("now"))
_FREE_SESSIONS = Prepared(delete(sessions).where(sessions.c.id.in_(_EXPIRED.limit(10))))
_OLD = select(decisions.c.id).where(decisions.c.id <= bindparam("floor"))
_FREE_DECISIONS = Prepared(delete(decisions).where(decisions.c.id.in_(_OLD.limit(BATCH))))
# A work id stays as long as its session: forgetting it would give old work a new continuation.
_REPLAY_KEY = (replays.c.session, replays.c.identity)
_OLD_REPLAYS = select(*_REPLAY_KEY).where(replays.c.decision <= bindparam("floor"), replays.c.identity < "work:")
_FREE_REPLAYS = Prepared(delete(replays).where(tuple_(*_REPLAY_KEY).in_(_OLD_REPLAYS.limit(BATCH))))


async def free_old_rows(database: Database, now: float, max_decisions: int) -> None:
    await _drain(database, _FREE_SESSIONS(now=now))
    floor = await last_decision_id(database) - max_decisions
    if await _drain(database, _FREE_DECISIONS(floor=floor)):
        await _drain(database, _FREE_REPLAYS(floor=floor))


async def _drain(database: Database, statement: Query) -> bool:
    freed = False
    while await database.transact(lambda transaction: transaction.run(statement)):
        freed = True
    return freed
