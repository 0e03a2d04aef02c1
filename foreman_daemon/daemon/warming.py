"""Has the readers load their vocabularies, patterns and grammars while the user types the first prompt."""

import asyncio
import logging
from collections.abc import Iterator

from foreman_daemon.daemon.lock import DaemonLock
from foreman_daemon.hosts.registry import HOSTS
from foreman_daemon.judge.catalog import RULES
from foreman_daemon.judge.playback import play

PAUSE_SECONDS = 0.05
MOST_PAUSES = 100  # A stream or a wait for a subagent may stay open for hours.

log = logging.getLogger(__name__)


async def warm_up(daemon_lock: DaemonLock) -> None:
    """In small steps, each of which lets open requests go first. Nothing is stored."""
    steps, pauses = _steps(), 0
    await asyncio.sleep(PAUSE_SECONDS)  # For those in the socket's backlog.
    try:
        while True:
            if daemon_lock.open_requests and pauses < MOST_PAUSES:
                pauses += 1
                await asyncio.sleep(PAUSE_SECONDS)
            elif not await asyncio.to_thread(next, steps, None):
                break
    except Exception:
        log.exception("could not warm up")


def _steps() -> Iterator[object]:
    """Each rule's first example takes it through the readers that it needs."""
    for host in HOSTS.values():
        yield host.adapter
    for rule in RULES.values():
        fires, _ = rule.examples()
        yield from map(play, fires[:1])
