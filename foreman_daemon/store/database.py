"""The connections to SQLite. SQLAlchemy writes the SQL; a whole transaction takes one trip to aiosqlite's thread."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import aiosqlite
from sqlalchemy import ClauseElement
from sqlalchemy.dialects import sqlite

from foreman_daemon.core.errors import Unavailable

T = TypeVar("T")
Row = sqlite3.Row

BUSY_SECONDS = 3  # Well inside every host's timeout for a hook.
_DIALECT = sqlite.dialect(paramstyle="named")


class Query(NamedTuple):
    sql: str
    values: Mapping[str, Any]


class Prepared:
    """A statement compiled once. Call it with the values of its `bindparam`s or, for a bare insert, of its columns."""

    def __init__(self, statement: ClauseElement) -> None:
        compiled = statement.compile(dialect=_DIALECT)
        self._sql, self._fixed = str(compiled), dict(compiled.params or {})

    def __call__(self, **values: Any) -> Query:
        return Query(self._sql, self._fixed | values)


def query(statement: ClauseElement) -> Query:
    """Compile a statement that holds its own values. It costs about 0.3 ms, so a hook uses `Prepared`."""
    compiled = statement.compile(dialect=_DIALECT, compile_kwargs={"render_postcompile": True})
    return Query(str(compiled), compiled.params or {})


class Transaction:
    """Lives on the database's thread: never wait for anything else while holding it."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def run(self, statement: Query) -> int:
        """Returns the number of rows changed."""
        return self._connection.execute(*statement).rowcount

    def rows(self, statement: Query) -> list[Row]:
        return self._connection.execute(*statement).fetchall()


class _Connection(aiosqlite.Connection):
    async def trip(self, work: Callable[[sqlite3.Connection], T]) -> T:
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA journal_mode = WAL")  # A copy made with VACUUM INTO has lost it.
    connection.execute("PRAGMA synchronous = NORMAL")  # With WAL, a killed process loses no commit.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA journal_size_limit = 8388608")  # One large write does not leave a large WAL behind.
    return connection


class Database:
    """One connection writes. A second serves inspection, so that a long listing never holds up a hook."""

    def __init__(self, path: Path, connect: Callable[[Path], sqlite3.Connection] = connect) -> None:
        self.path = path
        self._writer = _Connection(lambda: connect(path), 64)
        self._reader = _Connection(lambda: connect(path), 64)

    async def __aenter__(self) -> Self:
        await self._writer
        await self._reader
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._reader.close()
        await self._writer.close()

    async def transact(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction. It is committed when this returns, and rolled back if it raises."""

        def whole(connection: sqlite3.Connection) -> T:
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                return work(Transaction(connection))

        return await self._trip(self._writer, whole)

    async def commit(self, statements: Iterable[Query]) -> None:
        await self.transact(lambda transaction: [transaction.run(statement) for statement in statements])

    async def rows(self, statement: Query) -> list[Row]:
        """A quick lookup, for a hook. It sees every commit that was asked for before it."""
        return await self._trip(self._writer, lambda connection: Transaction(connection).rows(statement))

    async def browse(self, statement: Query) -> list[Row]:
        """A read that may be slow, for inspection."""
        return await self._trip(self._reader, lambda connection: Transaction(connection).rows(statement))

    async def _trip(self, connection: _Connection, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return await connection.trip(work)
        except sqlite3.OperationalError as error:
            raise Unavailable(f"cannot use {self.path}: {error}") from error
