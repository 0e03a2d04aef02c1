"""The checks that report late, while they last and for a time after."""

from sqlalchemy import select

from foreman_daemon.core.watches import Watch
from foreman_daemon.store.database import Database
from foreman_daemon.store.statements import Statement, json_of, upsert
from foreman_daemon.store.tables import watches


def put(watch: Watch) -> Statement:
    return upsert(watches).values(id=watch.id, repository=watch.repository, at=watch.started_at, record=json_of(watch))


def drop(watch: Watch) -> Statement:
    return watches.delete().where(watches.c.id == watch.id)


async def stored(database: Database, repository: str | None = None) -> list[Watch]:
    """The oldest first."""
    found = select(watches.c.record).order_by(watches.c.at)
    rows = await database.browse(found.filter_by(repository=repository) if repository else found)
    return [Watch.model_validate_json(record) for (record,) in rows]
