"""Loads, saves and frees the crew's records: its agents, their turns and their mail."""

from foreman_daemon.core.events import SessionKey
from foreman_daemon.store.database import Database, Query, Row, Sql

_OF_TREE = "session_id = :session_id AND client = :client"
_RUNNING_TREES = Sql("SELECT DISTINCT client, session_id FROM crew_agents WHERE running ORDER BY 1, 2")
_STALE_TREES = Sql("""
    SELECT client, session_id FROM crew_agents AS agent
    WHERE NOT EXISTS
        (SELECT 1 FROM sessions WHERE session_id = agent.session_id AND client = agent.client AND seen_at >= :cutoff)
    GROUP BY client, session_id HAVING max(updated_at) < :cutoff
""")
_LATEST_AGENTS = Sql("""
    SELECT * FROM crew_agents WHERE (client, session_id) IN (
        SELECT client, session_id FROM crew_agents GROUP BY client, session_id
        ORDER BY max(running) DESC, max(updated_at) DESC LIMIT :most_trees
    )
    ORDER BY number
""")


class RecordTable:
    """The three have the same columns."""

    def __init__(self, name: str) -> None:
        self.put = Sql(f"""
            INSERT INTO {name} (client, session_id, id, updated_at, running, record)
            VALUES (:client, :session_id, :id, :updated_at, :running, :record)
            ON CONFLICT (session_id, client, id)
            DO UPDATE SET updated_at = excluded.updated_at, running = excluded.running, record = excluded.record
        """)
        self.drop = Sql(f"DELETE FROM {name} WHERE {_OF_TREE} AND id = :id")
        self.drop_tree = Sql(f"DELETE FROM {name} WHERE {_OF_TREE}")
        self.records = Sql(f"SELECT record FROM {name} WHERE {_OF_TREE} ORDER BY number")


agents, turns, mail = RecordTable("crew_agents"), RecordTable("crew_turns"), RecordTable("crew_mail")


def put(table: RecordTable, key: SessionKey, id: str, now: float, running: bool, record: str) -> Query:
    return table.put(**key._asdict(), id=id, updated_at=now, running=running, record=record)


def drop(table: RecordTable, key: SessionKey, id: str) -> Query:
    return table.drop(**key._asdict(), id=id)


def drop_tree(key: SessionKey) -> list[Query]:
    return [table.drop_tree(**key._asdict()) for table in (agents, turns, mail)]


async def records(database: Database, table: RecordTable, key: SessionKey) -> list[str]:
    return [row["record"] for row in await database.rows(table.records(**key._asdict()))]


async def running_trees(database: Database) -> list[SessionKey]:
    return [SessionKey(*row) for row in await database.browse(_RUNNING_TREES())]


async def stale_trees(database: Database, cutoff: float) -> list[SessionKey]:
    """Those in which nothing has happened since `cutoff`, to a child or to the session at the top."""
    return [SessionKey(*row) for row in await database.browse(_STALE_TREES(cutoff=cutoff))]


async def latest_agents(database: Database, most_trees: int) -> list[Row]:
    """Every agent of the trees that are running, then of those that changed last."""
    return await database.browse(_LATEST_AGENTS(most_trees=most_trees))
