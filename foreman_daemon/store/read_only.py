"""Opens the database without a daemon, changing nothing and creating nothing."""

import sqlite3
from contextlib import closing
from pathlib import Path

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.store.database import BUSY_SECONDS, Database
from foreman_daemon.store.schema import REVISIONS, create, revision_of, upgrade


def read_only(path: Path) -> Database:
    """The database at `path`, or an empty one when there is none. Raises `Unavailable` for a newer schema."""
    if not path.exists() or not path.stat().st_size:
        return empty(path)
    try:
        with closing(_connect(path)) as connection:
            revision = revision_of(connection)
    except sqlite3.Error as error:
        raise Unavailable(f"cannot read {path}: {error}; `foremand start` sets a damaged database aside") from error
    if revision is None:
        return empty(path)  # A first daemon has yet to make its tables.
    if revision not in REVISIONS:
        raise Unavailable(f"{path} was written by a newer release and is not read: upgrade foreman-daemon")
    return Database(path, _connect if revision == REVISIONS[-1] else _migrated_copy)


def empty(path: Path) -> Database:
    """Stands in for `path`, in memory."""
    return Database(path, _blank)


def _blank(path: Path) -> sqlite3.Connection:
    create(connection := _in_memory(), path)
    return connection


def _migrated_copy(path: Path) -> sqlite3.Connection:
    """The file itself is migrated at the daemon's next start."""
    with closing(_connect(path)) as stored:
        stored.backup(connection := _in_memory())
    upgrade(connection, path)
    return connection


def _in_memory() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.row_factory = sqlite3.Row
    return connection


def _connect(path: Path) -> sqlite3.Connection:
    # Even a reader makes a write-ahead log where there is none, unless it is told that nobody writes.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    connection = sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True, timeout=BUSY_SECONDS, isolation_level=None)
    connection.row_factory = sqlite3.Row
    return connection
