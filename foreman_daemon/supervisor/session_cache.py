"""The sessions that are in memory, and the lock that gives each one event at a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from foreman_daemon.core.events import SessionKey
from foreman_daemon.store.sessions import Stored
from foreman_daemon.supervisor.identity import DuplicateEvents

MOST_CACHED = 64


@dataclass
class CachedSession:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    callers: int = 0
    stored: Stored | None = None  # None until it has been read from the database.
    duplicates: DuplicateEvents = field(default_factory=DuplicateEvents)


class SessionCache:
    def __init__(self) -> None:
        self._recent: dict[SessionKey, CachedSession] = {}  # The least recently used first.

    def peek(self, key: SessionKey) -> Stored | None:
        """With no lock, so only to be read."""
        return self._recent[key].stored if key in self._recent else None

    @asynccontextmanager
    async def hold(self, key: SessionKey) -> AsyncIterator[CachedSession]:
        """After any exception the session is read afresh, so memory never runs ahead of the database."""
        cached = self._recent[key] = self._recent.pop(key) if key in self._recent else CachedSession()
        cached.callers += 1
        try:
            async with cached.lock:
                try:
                    yield cached
                except BaseException:
                    cached.stored = None
                    raise
        finally:
            cached.callers -= 1
            idle = (name for name, other in self._recent.items() if not other.callers)
            if len(self._recent) > MOST_CACHED and (oldest := next(idle, None)):
                del self._recent[oldest]
