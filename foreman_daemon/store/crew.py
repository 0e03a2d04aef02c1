"""Loads, saves and frees the crew's records: its agents, their turns and their mail."""

from sqlalchemy import Delete, Table, delete, exists, func, select
from sqlalchemy.dialects.sqlite import Insert, insert

from foreman_daemon.core.events import SessionKey
from foreman_daemon.store.database import Database, Row
from foreman_daemon.store.tables import crew_agents, crew_mail, crew_turns, sessions

agents, turns, mail = crew_agents, crew_turns, crew_mail  # The three have the same columns.
_TREE = agents.c.client, agents.c.session_id


def put(table: Table, key: SessionKey, id: str, now: float, running: bool, record: str) -> Insert:
    state = {"updated_at": now, "running": running, "record": record}
    new = insert(table).values(**key._asdict(), id=id, **state)
    return new.on_conflict_do_update(index_elements=["session_id", "client", "id"], set_=state)


def drop(table: Table, key: SessionKey, id: str) -> Delete:
    return delete(table).filter_by(**key._asdict(), id=id)


def drop_tree(key: SessionKey) -> list[Delete]:
    return [delete(table).filter_by(**key._asdict()) for table in (agents, turns, mail)]


async def records(database: Database, table: Table, key: SessionKey) -> list[str]:
    found = select(table.c.record).filter_by(**key._asdict()).order_by(table.c.number)
    return [row["record"] for row in await database.rows(found)]


async def running_trees(database: Database) -> list[SessionKey]:
    found = select(*_TREE).distinct().where(agents.c.running).order_by(*_TREE)
    return [SessionKey(*row) for row in await database.browse(found)]


async def stale_trees(database: Database, cutoff: float) -> list[SessionKey]:
    """Those in which nothing has happened since `cutoff`, to a child or to the session at the top."""
    top_is_recent = exists().where(
        sessions.c.session_id == agents.c.session_id, sessions.c.client == agents.c.client, sessions.c.seen_at >= cutoff
    )
    found = select(*_TREE).where(~top_is_recent).group_by(*_TREE).having(func.max(agents.c.updated_at) < cutoff)
    return [SessionKey(*row) for row in await database.browse(found)]


async def latest_agents(database: Database, most_agents: int, most_trees: int) -> list[Row]:
    """Agents that are running, then those that changed last. Each comes with its eldest ancestor's descendants."""
    eldest_id = func.substr(agents.c.id, 1, func.instr(agents.c.id + ".", ".") - 1)  # A nested id begins with it.
    order = agents.c.running.desc(), agents.c.updated_at.desc(), agents.c.number.desc()
    numbers = select(agents.c.number).order_by(*order).limit(most_agents).correlate(None)
    eldest = select(*_TREE, eldest_id.label("id")).distinct().where(agents.c.number.in_(numbers)).subquery()
    in_family = (
        (agents.c.session_id == eldest.c.session_id)
        & (agents.c.client == eldest.c.client)
        & agents.c.id.between(eldest.c.id, eldest.c.id + "/")  # For the index: "/" follows ".".
        & (eldest_id == eldest.c.id)
    )
    rows = await database.browse(select(agents).join_from(eldest, agents, in_family).order_by(*order))
    trees = list(dict.fromkeys((row["client"], row["session_id"]) for row in rows))[:most_trees]
    return sorted((row for row in rows if (row["client"], row["session_id"]) in trees), key=lambda row: row["number"])
