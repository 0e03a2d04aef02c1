"""Decisions as server-sent events. Each reader keeps its own place in the database, so none can slow a hook."""

import asyncio
from collections.abc import AsyncIterator

from foreman_daemon.store.browsing import decisions_between
from foreman_daemon.store.database import Database
from foreman_daemon.store.views import DecisionFilter
from foreman_daemon.supervisor.feed import Feed

BATCH = 500
GATHER_SECONDS = 0.1  # What is decided in this time is read in one query.
HEARTBEAT_SECONDS = 15


async def decision_events(database: Database, feed: Feed, selection: DecisionFilter, after: int) -> AsyncIterator[str]:
    """Every decision past `after`, in order, until the feed closes."""
    yield ": ready\n\n"
    while not feed.closed:
        if after < feed.latest:
            last = feed.latest
            found = await decisions_between(database, selection, after + 1, last, BATCH)
            if found:
                yield "".join(f"id: {each.id}\nevent: decision\ndata: {each.model_dump_json()}\n\n" for each in found)
            if len(found) == BATCH:
                after = int(found[-1].id)
            else:
                after = last
                await asyncio.sleep(GATHER_SECONDS)
        try:
            await asyncio.wait_for(feed.wait_past(after), HEARTBEAT_SECONDS)
        except TimeoutError:
            yield ": waiting\n\n"
