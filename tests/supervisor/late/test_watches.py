"""The bounds on watches."""

import asyncio
import shutil
import time

from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import ConfigSource
from foreman_daemon.core.watches import Watch
from foreman_daemon.store.database import Database
from foreman_daemon.store.watches import put, stored
from foreman_daemon.supervisor.alerts.sender import AlertSender
from foreman_daemon.supervisor.late.ci import CiWatcher
from foreman_daemon.supervisor.late.watches import MOST_KEPT, MOST_LIVE, Watches


def watch(number, root, seconds=60, **more):
    where = {"repository": str(root), "root": str(root), "branch": "main", "commit": "c", "version": {}}
    return Watch(id=str(number), started_at=number, until=time.time() + seconds, session=("pi", "s"), **where, **more)


async def test_the_oldest_make_room_and_failures_go_last(tmp_path, empty_database):
    async with Database(shutil.copy(empty_database, tmp_path / "db")) as database:
        watches = Watches(database, AlertSender(Layout(str(tmp_path)), database))
        for number in range(MOST_KEPT + MOST_LIVE + 10):
            await watches.start(watch(number, tmp_path, status="running" if number else "failed"), asyncio.Event().wait)
        await watches.close()
        found = await stored(database)
    assert sum(each.is_live for each in found) == MOST_LIVE and len(found) <= MOST_KEPT + MOST_LIVE + 1
    assert [each.status for each in found[:2]] == ["failed", "unknown"]


async def test_a_watch_whose_time_is_up_is_asked_once_more_and_ends(tmp_path, empty_database):
    (tmp_path / "config.toml").write_text('[ci]\ncommand = ["sh", "-c", "echo >> asked; exit 8"]\npoll_seconds = 0.1\n')
    async with Database(shutil.copy(empty_database, tmp_path / "db")) as database:
        await database.commit([put(watch(time.time() - 4 * 3600, tmp_path, seconds=-1))])
        layout = Layout(str(tmp_path))
        watches = Watches(database, AlertSender(layout, database))
        await CiWatcher(layout, ConfigSource(layout.data_dir), watches).resume()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
        (ended,) = await stored(database)
    assert (ended.is_live, ended.status, (tmp_path / "asked").read_text()) == (False, "unknown", "\n")
