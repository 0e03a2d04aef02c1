import re
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.session import Session
from foreman_daemon.core.shipped import shipped
from foreman_daemon.store import decisions, schema, sessions
from foreman_daemon.store.database import Database
from foreman_daemon.store.retention import free_old_rows
from foreman_daemon.store.tables import metadata


def rows(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


def test_the_list_of_revisions_is_that_of_the_migrations():
    scripts = ScriptDirectory(str(shipped("migrations"))).walk_revisions()
    assert tuple(script.revision for script in scripts)[::-1] == schema.REVISIONS


def shape(path):
    """Each table and index, with the words of its definition in any order, and each table's columns in theirs."""
    made = rows(path, "SELECT name, sql FROM sqlite_master WHERE sql NOT NULL AND name != 'alembic_version'")
    words = {name: sorted(re.findall(r"\w+", sql)) for name, sql in made}
    columns = {name: rows(path, f"PRAGMA table_info({name})") for name in [*words, "alembic_version"]}
    return words, columns, rows(path, "SELECT * FROM alembic_version")


def test_a_new_database_is_what_the_migrations_build(tmp_path):
    new, migrated = tmp_path / "100% odd?.db", tmp_path / "migrated.db"
    schema.prepare(new)
    with closing(sqlite3.connect(migrated)) as raw, create_engine("sqlite://", creator=lambda: raw).begin() as begun:
        config = Config(attributes={"connection": begun})
        config.set_main_option("script_location", str(shipped("migrations")))
        command.upgrade(config, "head")
        assert compare_metadata(MigrationContext.configure(begun), metadata) == []
    assert shape(new) == shape(migrated)
    assert rows(new, "PRAGMA journal_mode") == [("wal",)]


def test_an_older_database_is_backed_up_and_a_failed_migration_changes_nothing(tmp_path):
    path = tmp_path / "foremand.db"
    schema.prepare(path)
    rows(path, "UPDATE alembic_version SET version_num = '0001'")  # The later revisions will find their tables made.
    before = rows(path, "SELECT * FROM sqlite_master")
    with pytest.raises(Unavailable, match="already exists"):
        schema.prepare(path)
    for kept in (path, f"{path}.before-{schema.REVISIONS[-1]}"):
        assert rows(kept, "SELECT * FROM sqlite_master") == before
        assert rows(kept, "SELECT * FROM alembic_version") == [("0001",)]


async def test_retention_frees_the_oldest_decisions_but_no_work_id(tmp_path):
    path = tmp_path / "foremand.db"
    schema.prepare(path)
    texts = dict.fromkeys(("kind", "tool", "summary", "action", "rule", "reason", "detail"), "")
    async with Database(path) as database:
        row = (await sessions.find_or_create(database, Session(key=SessionKey("pi", "s"), cwd="/"), 0, 100)).session.row
        await database.commit(decisions.ADD_DECISION(id=n, session=row, at=0, step=0, **texts) for n in range(1, 1301))
        await database.commit(
            decisions.ADD_REPLAY(session=row, identity=name, digest="", answer=b"{}", decision=number)
            for name, number in {"work:old": 1, "event:old": 2, "request:old": 3, "event:new": 1300}.items()
        )
        await free_old_rows(database, now=99, max_decisions=100)
        assert rows(path, "SELECT min(id), count(*) FROM decisions") == [(1201, 100)]
        assert rows(path, "SELECT identity FROM replays") == [("event:new",), ("work:old",)]
        await free_old_rows(database, now=100, max_decisions=100)
        assert rows(path, "SELECT id FROM decisions UNION SELECT decision FROM replays") == []
        assert await decisions.last_decision_id(database) == 1300
