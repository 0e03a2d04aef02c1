"""Opens the database without a daemon, changing nothing and creating nothing."""

import sqlite3
from contextlib import closing
from pathlib import Path

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.store.database import BUSY_SECONDS, Database
from foreman_daemon.store.schema import REVISIONS, create, revision_of


def read_only(path: Path) -> Database:
    """The database at `path`, or an empty one when there is none. Raises `Unavailable` for another schema."""
    if not path.exists() or not path.stat().st_size:
        return empty(path)
    try:
        with closing(_connect(path)) as connection:
            revision = revision_of(connection)
    except sqlite3.Error as error:
        raise Unavailable(f"cannot read {path}: {error}; `foremand start` sets a damaged database aside") from error
    if revision is None:
        return empty(path)  # A first daemon has yet to make its tables.
    if revision != REVISIONS[-1]:
        older = revision in REVISIONS
        release, fix = ("an older", "`foremand start` migrates it") if older else ("a newer", "upgrade foreman-daemon")
        raise Unavailable(f"{path} was written by {release} release and is not read: {fix}")
    return Database(path, _connect)


def empty(path: Path) -> Database:
    """Stands in for `path`, in memory."""

    def connect(_: Path) -> sqlite3.Connection:
        connection = sqlite3.connect(":memory:", isolation_level=None)
        connection.row_factory = sqlite3.Row
        create(connection, path)
        return connection

    return Database(path, connect)


def _connect(path: Path) -> sqlite3.Connection:
    # Even a reader makes a write-ahead log where there is none, unless it is told that nobody writes.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    connection = sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True, timeout=BUSY_SECONDS, isolation_level=None)
    connection.row_factory = sqlite3.Row
    return connection
