import asyncio
import sqlite3

from foreman_daemon.store.database import Database, Query


async def test_commits_that_share_a_transaction_fail_alone_and_whole(tmp_path):
    def add(*numbers):
        return database.commit(Query("INSERT INTO t VALUES (:n)", {"n": n}) for n in numbers)

    async with Database(tmp_path / "test.db") as database:
        await database.commit([Query("CREATE TABLE t (n UNIQUE)", {})])
        first, clash, last = await asyncio.gather(add(1), add(2, 1), add(3), return_exceptions=True)
        assert (first, last) == (None, None) and isinstance(clash, sqlite3.IntegrityError)
        assert [row[0] for row in await database.browse(Query("SELECT n FROM t ORDER BY rowid", {}))] == [1, 3]
