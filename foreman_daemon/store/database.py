"""The connections to SQLite. A whole transaction takes one trip to aiosqlite's thread."""

import asyncio
import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import aiosqlite
from pydantic import BaseModel

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.text import storable

T = TypeVar("T")
Row = sqlite3.Row

BUSY_SECONDS = 3  # Well inside every host's timeout for a hook.


class Query(NamedTuple):
    sql: str
    values: Mapping[str, Any]


_Commit = tuple[list[Query], asyncio.Future[None]]


class Sql(NamedTuple):
    """SQL that never changes. Call it with the values of its `:names`.

    It is text because SQLAlchemy's import would add a third to the day's first hook. A test holds each to the schema.
    """

    sql: str

    def __call__(self, **values: Any) -> Query:
        return Query(self.sql, values)


class Transaction:
    """Lives on the database's thread: never wait for anything else while holding it."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def run(self, statement: Query) -> int:
        """Returns the number of rows changed."""
        return self._execute(statement).rowcount

    def rows(self, statement: Query) -> list[Row]:
        return self._execute(statement).fetchall()

    def _execute(self, statement: Query) -> sqlite3.Cursor:
        values = {name: storable(each) if isinstance(each, str) else each for name, each in statement.values.items()}
        return self._connection.execute(statement.sql, values)


def json_of(model: BaseModel, exclude_defaults: bool = False) -> str:
    """For a column. pydantic's own writer refuses a model that holds a file's name which is not UTF-8."""
    try:
        return model.model_dump_json(exclude_defaults=exclude_defaults)
    except ValueError:
        return json.dumps(model.model_dump(mode="json", exclude_defaults=exclude_defaults), ensure_ascii=False)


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
        self._waiting: list[_Commit] = []
        self._flushing: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        await self._writer
        await self._reader
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._flushing:
            await self._flushing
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
        """Commits that are asked for while the last is under way share a transaction, in the order of asking."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((list(statements), done))
        if self._flushing is None or self._flushing.done():
            self._flushing = asyncio.create_task(self._flush())
        await done

    async def _flush(self) -> None:
        while self._waiting:
            # One whose caller was cancelled must not land after that session has been read afresh.
            batch, self._waiting = [commit for commit in self._waiting if not commit[1].cancelled()], []
            await self._commit_together(batch)

    async def _commit_together(self, batch: list[_Commit]) -> None:
        failure = None
        try:
            await self.transact(lambda transaction: [transaction.run(each) for group, _ in batch for each in group])
        except Exception as error:
            failure = error
        for commit in batch:
            if isinstance(failure, sqlite3.IntegrityError) and len(batch) > 1:  # It is the fault of one of them.
                await self._commit_together([commit])
            elif (done := commit[1]).cancelled():
                continue
            elif failure:
                done.set_exception(failure)
            else:
                done.set_result(None)

    async def rows(self, statement: Query) -> list[Row]:
        """A quick lookup, for a hook."""
        return await self._trip(self._writer, lambda connection: Transaction(connection).rows(statement))

    async def browse(self, statement: Query) -> list[Row]:
        """A read that may be slow, for inspection."""
        return await self._trip(self._reader, lambda connection: Transaction(connection).rows(statement))

    async def _trip(self, connection: _Connection, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return await connection.trip(work)
        except sqlite3.OperationalError as error:
            raise Unavailable(f"cannot use {self.path}: {error}") from error
