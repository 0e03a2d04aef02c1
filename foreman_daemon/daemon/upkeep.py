"""What the daemon does between requests: it frees what is old, and leaves when it is idle or has been replaced."""

import asyncio
import logging
import os
import time

from foreman_daemon.api.context import Services
from foreman_daemon.core.clock import steady_time
from foreman_daemon.core.settings import Settings
from foreman_daemon.daemon.lock import DaemonLock
from foreman_daemon.store.retention import free_old_results, free_old_rows

TICK_SECONDS = 2
SWEEP_SECONDS = 15
PRUNE_SECONDS = 600

log = logging.getLogger(__name__)


async def watch(services: Services, daemon_lock: DaemonLock) -> None:
    while daemon_lock.holds():
        if services.crew.busy or services.supervisor.watches.live:
            daemon_lock.note_activity()
        limit = services.supervisor.configs.load(os.environ).settings.daemon.idle_exit_seconds
        if 0 < limit <= daemon_lock.idle_seconds():
            daemon_lock.step_down(f"idle for {limit:g} s")
        await asyncio.sleep(TICK_SECONDS)


async def sweep(services: Services) -> None:
    supervisor = services.supervisor
    swept_at = pruned_at = float("-inf")
    while True:
        await asyncio.sleep(TICK_SECONDS)  # The caller that started the daemon goes first.
        now = time.monotonic()
        try:
            if now - swept_at >= min(SWEEP_SECONDS, supervisor.configs.shortest_ttl):
                swept_at = now
                most = max(each.daemon.max_decisions for each in (await _settings_in_use(services)).values())
                await free_old_rows(supervisor.database, steady_time(), most)
            if now - pruned_at >= PRUNE_SECONDS:
                pruned_at = now
                used = await _settings_in_use(services)
                await free_old_results(supervisor.database, time.time())
                await asyncio.to_thread(supervisor.checkpoints.prune, {name: used[name].checkpoints for name in used})
                await services.crew.free_old_trees(max(each.crew.retention_days for each in used.values()))
        except Exception:
            log.exception("could not free old records")


async def _settings_in_use(services: Services) -> dict[str, Settings]:
    """By the FOREMAN_CONFIG of recent callers, which the daemon's own environment does not have."""
    supervisor = services.supervisor
    names = await asyncio.to_thread(supervisor.checkpoints.settings_files) or {os.environ.get("FOREMAN_CONFIG", "")}
    return {name: supervisor.configs.load({**os.environ, "FOREMAN_CONFIG": name}).settings for name in names}
