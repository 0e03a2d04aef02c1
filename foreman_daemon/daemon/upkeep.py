"""What the daemon does between requests: it frees what is old, and leaves when it is idle or has been replaced."""

import asyncio
import logging
import os
import time

from foreman_daemon.api.context import Services
from foreman_daemon.core.clock import steady_time
from foreman_daemon.daemon.tenure import Tenure
from foreman_daemon.store.retention import free_old_rows

TICK_SECONDS = 2
SWEEP_SECONDS = 60
PRUNE_SECONDS = 600

log = logging.getLogger(__name__)


async def watch(services: Services, tenure: Tenure) -> None:
    while tenure.holds():
        if services.crew.busy:
            tenure.note_activity()
        limit = services.supervisor.configs.load(os.environ).settings.daemon.idle_exit_seconds
        if 0 < limit <= tenure.idle_seconds():
            tenure.step_down(f"idle for {limit:g} s")
        await asyncio.sleep(TICK_SECONDS)


async def sweep(services: Services) -> None:
    supervisor = services.supervisor
    await asyncio.sleep(TICK_SECONDS)  # The caller that started the daemon goes first.
    pruned_at = float("-inf")
    while True:
        config = supervisor.configs.load(os.environ)
        try:
            await free_old_rows(supervisor.database, steady_time(), config.settings.daemon.max_decisions)
            if time.monotonic() - pruned_at >= PRUNE_SECONDS:
                pruned_at = time.monotonic()
                await asyncio.to_thread(supervisor.checkpoints.prune, config.settings.checkpoints)
                await services.crew.free_old_trees()
        except Exception:
            log.exception("could not free old records")
        await asyncio.sleep(max(TICK_SECONDS, min(SWEEP_SECONDS, config.session_ttl)))
