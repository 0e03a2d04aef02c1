import asyncio
import sqlite3

import pytest
from sqlalchemy import insert, select

from foreman_daemon.store.database import Database
from foreman_daemon.store.schema import prepare
from foreman_daemon.store.tables import outages


@pytest.fixture
async def database(tmp_path):
    prepare(tmp_path / "test.db")
    async with Database(tmp_path / "test.db") as opened:
        yield opened


def row(name):
    return insert(outages).values(endpoint=name, error="", at=0)


async def names(read):
    return sorted(each["endpoint"] for each in await read(select(outages)))


async def test_commits_that_share_a_transaction_fail_alone_and_whole(database):
    commits = (database.commit(map(row, each)) for each in ("a", "ba", "c"))
    first, clash, last = await asyncio.gather(*commits, return_exceptions=True)
    assert (first, last) == (None, None) and isinstance(clash, sqlite3.IntegrityError)
    assert await names(database.browse) == ["a", "c"]


@pytest.mark.parametrize("has_written", [False, True])
async def test_a_cancelled_transaction_is_seen_by_nobody_and_holds_up_nobody(database, has_written):
    written = asyncio.Event()

    async def write():
        async with database.writing() as connection:
            await connection.run(row("a"))
            written.set()
            await asyncio.Future()

    writer = asyncio.create_task(write())
    await (written.wait() if has_written else asyncio.sleep(0))
    reader = asyncio.create_task(names(database.rows))
    await asyncio.sleep(0)
    writer.cancel()
    assert await reader == []
    await database.commit([row("b")])
    assert await names(database.browse) == ["b"]
