"""The connections to SQLite, and their transactions."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Self, TypeVar

import aiosqlite

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.store.statements import Query, Statement, query_of

T = TypeVar("T")
Row = sqlite3.Row
_Commit = tuple[list[Query], asyncio.Future[None]]

BUSY_SECONDS = 3  # Well inside every host's timeout for a hook.


class Connection(aiosqlite.Connection):
    async def run(self, statement: Statement) -> list[Row]:
        """The rows that it selects or returns."""
        return list(await self.execute_fetchall(*query_of(statement)))


class Transaction:
    """Reads one state of the database, from a thread."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def rows(self, statement: Statement) -> list[Row]:
        return self._connection.execute(*query_of(statement)).fetchall()


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level="IMMEDIATE")  # A first write begins one.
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
        self._writer = Connection(lambda: connect(path), 64)
        self._reader = Connection(lambda: connect(path), 64)
        self._writing = asyncio.Lock()  # It is given in the order of asking.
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

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[Connection]:
        """One transaction from its first write on, rolled back if the block raises. No other is under way meanwhile.

        Every hook waits for it, so await nothing else in it.
        """
        async with self._writing:
            with self._faults_named():
                try:
                    yield self._writer
                    await self._writer.commit()
                except BaseException:
                    await self._writer.rollback()
                    raise

    async def commit(self, statements: Iterable[Statement]) -> None:
        """Commits that are asked for while the last is under way share a transaction, in the order of asking."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((list(map(query_of, statements)), done))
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
            async with self.writing() as connection:
                # Trips to aiosqlite's thread, not SQLite, are most of the cost.
                for sql, same in groupby((each for group, _ in batch for each in group), lambda each: each.sql):
                    await connection.executemany(sql, [each.values for each in same])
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

    async def rows(self, statement: Statement) -> list[Row]:
        """A quick lookup, for a hook. It sees every commit that is under way."""
        async with self._writing:
            with self._faults_named():
                return await self._writer.run(statement)

    async def browse(self, statement: Statement) -> list[Row]:
        """A read that may be slow, for inspection."""
        with self._faults_named():
            return await self._reader.run(statement)

    async def transact(self, work: Callable[[Transaction], T]) -> T:
        """For work that makes lookups for each of thousands of files. It only reads, in a thread of its own."""

        def read() -> T:
            with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", BUSY_SECONDS, uri=True)) as connection:
                connection.row_factory = Row
                connection.execute("BEGIN")
                return work(Transaction(connection))

        with self._faults_named():
            return await asyncio.to_thread(read)

    @contextmanager
    def _faults_named(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise Unavailable(f"cannot use {self.path}: {error}") from error
