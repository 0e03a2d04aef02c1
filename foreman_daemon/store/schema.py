"""Brings a database file to this release's schema, or says why it cannot."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, column, create_engine, insert, select, table
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateTable

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.shipped import shipped
from foreman_daemon.store.database import BUSY_SECONDS
from foreman_daemon.store.statements import query_of
from foreman_daemon.store.tables import metadata
from foreman_daemon.version import VERSION

# Oldest first. A test holds this to migrations/, so that an ordinary start need not import alembic.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_CATALOGUE = table("sqlite_master", column("name"))
_ALEMBIC = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))

log = logging.getLogger(__name__)


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


def prepare(path: Path) -> None:
    """Create or migrate the database. Only the holder of the daemon's lock may call this."""
    try:
        try:
            revision = _revision(path)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            set_aside(path)
            revision = None
        if revision is None:
            with closing(_open(path)) as connection:
                create(connection, path)
        elif revision not in REVISIONS:
            raise Unavailable(
                f"{path} was written by a newer release (schema {revision}) than foreman-daemon {VERSION}, and is "
                "left as it is: upgrade foreman-daemon, or set FOREMAN_DATA_DIR to another folder"
            )
        elif revision != REVISIONS[-1]:
            _migrate(path, revision)
    except sqlite3.Error as error:
        raise Unavailable(f"cannot use {path}: {error}") from error


def is_current(path: Path) -> bool:
    """Whether it is there, with this release's schema."""
    with suppress(sqlite3.Error):
        return _revision(path) == REVISIONS[-1]
    return False


def _revision(path: Path) -> str | None:
    if not path.exists():
        return None
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=BUSY_SECONDS)) as connection:
        return revision_of(connection)


def revision_of(connection: sqlite3.Connection) -> str | None:
    if not connection.execute(*query_of(select(_CATALOGUE).where(_CATALOGUE.c.name == _ALEMBIC.name))).fetchone():
        return None
    row = connection.execute(*query_of(select(_ALEMBIC))).fetchone()
    return str(row[0]) if row else None


def set_aside(path: Path) -> None:
    """Move a damaged database, with its write-ahead log, to a name that nothing else has."""
    target = f"{path}.corrupt-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    for suffix in ("-wal", "-shm", ""):
        if os.path.exists(f"{path}{suffix}"):
            os.rename(f"{path}{suffix}", f"{target}{suffix}")
    log.error("%s is damaged; it is now %s", path, target)


def damaged_copies(path: Path) -> list[Path]:
    return sorted(
        copy for copy in path.parent.glob(f"{path.name}.corrupt-*") if not copy.name.endswith(("-wal", "-shm"))
    )


def create(connection: sqlite3.Connection, path: Path) -> None:
    """Give an empty database what the migrations would."""
    with _transaction(connection, f"cannot use {path}") as transaction:
        for each in metadata.tables.values():
            transaction.execute(CreateTable(each))
            # Of two indexes that fit, SQLite takes the later. `create_all` would make them in any order.
            for index in sorted(each.indexes, key=lambda index: str(index.name)):
                index.create(transaction)
        _ALEMBIC.create(transaction, checkfirst=True)
        transaction.execute(insert(_ALEMBIC).values(version_num=REVISIONS[-1]))


def _migrate(path: Path, revision: str) -> None:
    with closing(_open(path)) as connection:
        with closing(sqlite3.connect(_private(Path(f"{path}.before-{REVISIONS[-1]}")))) as backup:
            connection.backup(backup)
        upgrade(connection, path)
    log.info("migrated %s from schema %s to %s", path, revision, REVISIONS[-1])


def upgrade(connection: sqlite3.Connection, path: Path) -> None:
    from alembic import command  # Only the first start after an upgrade needs it.
    from alembic.config import Config

    # Foreign keys are off, as SQLite has them by default: otherwise rebuilding a table deletes its children.
    with _transaction(connection, f"cannot migrate {path}, which is left as it was") as transaction:
        config = Config(attributes={"connection": transaction})
        config.set_main_option("script_location", str(shipped("migrations")).replace("%", "%%"))
        command.upgrade(config, "head")


@contextmanager
def _transaction(connection: sqlite3.Connection, failure: str) -> Iterator[Connection]:
    try:
        with create_engine("sqlite://", creator=lambda: connection).begin() as transaction:
            transaction.exec_driver_sql("BEGIN IMMEDIATE")  # The driver begins none for DDL.
            yield transaction
    except DBAPIError as error:
        raise Unavailable(f"{failure}: {error.orig}") from error


def _open(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(_private(path), timeout=BUSY_SECONDS, isolation_level=None)
    connection.execute("PRAGMA journal_mode = WAL")
    return connection


def _private(path: Path) -> Path:
    path.touch(0o600)
    return path
