"""The crew's tables. Each row belongs to the session at the top of its tree, and holds one record as JSON."""

from collections.abc import Iterable
from functools import cache

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Float,
    Index,
    Integer,
    Table,
    Text,
    bindparam,
    delete,
    func,
    select,
)
from sqlalchemy.dialects.sqlite import insert

from foreman_daemon.core.events import SessionKey
from foreman_daemon.store.database import Database, Prepared, Query, Row, query
from foreman_daemon.store.tables import metadata, sessions


def _table(name: str) -> Table:
    return Table(
        name,
        metadata,
        Column("number", Integer, primary_key=True),  # The order of creation.
        Column("client", Text, nullable=False),
        Column("session_id", Text, nullable=False),
        Column("id", Text, nullable=False),
        Column("updated_at", Float, nullable=False),
        Column("running", Boolean, nullable=False),
        Column("record", Text, nullable=False),
        Index(f"{name}_by_key", "session_id", "client", "id", unique=True),
    )


agents, turns, mail = _table("crew_agents"), _table("crew_turns"), _table("crew_mail")


@cache
def _upsert(table: Table) -> Prepared:
    moving = ("updated_at", "running", "record")
    added = insert(table).values({name: bindparam(name) for name in ("client", "session_id", "id", *moving)})
    return Prepared(
        added.on_conflict_do_update(["session_id", "client", "id"], set_={n: added.excluded[n] for n in moving})
    )


def put(table: Table, key: SessionKey, id: str, now: float, running: bool, record: str) -> Query:
    return _upsert(table)(**key._asdict(), id=id, updated_at=now, running=running, record=record)


def drop(table: Table, key: SessionKey, ids: Iterable[str]) -> Query:
    return query(delete(table).where(_of(table, key), table.c.id.in_(list(ids))))


def drop_tree(key: SessionKey) -> list[Query]:
    return [query(delete(table).where(_of(table, key))) for table in (agents, turns, mail)]


def _of(table: Table, key: SessionKey) -> ColumnElement[bool]:
    return (table.c.session_id == key.session_id) & (table.c.client == key.client)


async def records(database: Database, table: Table, key: SessionKey) -> list[str]:
    rows = await database.rows(query(select(table.c.record).where(_of(table, key)).order_by(table.c.number)))
    return [row["record"] for row in rows]


_TREES = select(agents.c.client, agents.c.session_id).group_by(agents.c.client, agents.c.session_id)


async def running_trees(database: Database) -> list[SessionKey]:
    return [SessionKey(*row) for row in await database.browse(query(_TREES.where(agents.c.running)))]


async def stale_trees(database: Database, cutoff: float) -> list[SessionKey]:
    """Those in which nothing has happened since `cutoff`, to a child or to the session at the top."""
    own = (sessions.c.session_id == agents.c.session_id) & (sessions.c.client == agents.c.client)
    unseen = ~select(sessions.c.id).where(own, sessions.c.seen_at >= cutoff).exists()
    stale = _TREES.where(unseen).having(func.max(agents.c.updated_at) < cutoff)
    return [SessionKey(*row) for row in await database.browse(query(stale))]


async def latest_agents(database: Database, most_trees: int) -> list[Row]:
    """Every agent of the trees that are running, then of those that changed last."""
    order = (func.max(agents.c.running).desc(), func.max(agents.c.updated_at).desc())
    trees = _TREES.order_by(*order).limit(most_trees).subquery()
    own = (trees.c.session_id == agents.c.session_id) & (trees.c.client == agents.c.client)
    return await database.browse(query(select(agents).join(trees, own).order_by(agents.c.number)))
