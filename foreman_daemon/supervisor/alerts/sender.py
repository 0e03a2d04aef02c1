"""Sends each alert once, in the background."""

import asyncio
import logging
import os
import time
from collections.abc import Mapping
from dataclasses import replace
from tempfile import TemporaryFile

from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import Config
from foreman_daemon.core.alerts import Alert
from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.core.text import digest, excerpt, sendable
from foreman_daemon.store.alerts import claim_cause
from foreman_daemon.store.database import Database
from foreman_daemon.supervisor.alerts.channels import Channel, channels_of
from foreman_daemon.workspace.evidence import run_evidence

TEXT_LIMIT = 1000
TIMEOUT_SECONDS = 10
CLOSING_SECONDS = 2
AT_ONCE = 4

log = logging.getLogger(__name__)


class AlertSender:
    def __init__(self, layout: Layout, database: Database) -> None:
        self._layout, self._database = layout, database
        self._under_way: set[asyncio.Task[None]] = set()
        self._room = asyncio.Semaphore(AT_ONCE)

    def send(self, config: Config, alert: Alert, cause: str) -> None:
        """Returns at once. Nothing is sent if alerts are off, or if the session has had one for this `cause`."""
        if channels := channels_of(config.settings.alerts):
            task = asyncio.create_task(self._send(channels, alert, cause, config.for_commands))
            self._under_way.add(task)
            task.add_done_callback(self._under_way.discard)

    async def close(self) -> None:
        if self._under_way:
            await asyncio.wait(self._under_way, timeout=CLOSING_SECONDS)
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)

    async def _send(self, channels: list[Channel], alert: Alert, cause: str, variables: Mapping[str, str]) -> None:
        try:
            if await claim_cause(self._database, SessionKey(alert.client, alert.session_id), digest(cause)):
                safe = replace(alert, text=_safe(alert.text), repository=sendable(alert.repository))
                async with self._room:
                    await asyncio.gather(*(self._deliver(channel, safe, variables) for channel in channels))
        except Exception:
            log.exception("could not send an alert")

    async def _deliver(self, channel: Channel, alert: Alert, variables: Mapping[str, str]) -> None:
        words, given = channel.call(alert)
        with TemporaryFile(buffering=0) as stdin:
            stdin.write(given)
            stdin.seek(0)
            command = EvidenceCommand(id="alert", command=words, timeout_seconds=TIMEOUT_SECONDS)
            run, _ = await run_evidence(command, os.path.expanduser("~"), variables, stdin.fileno())
        note = channel.failure_note(self._layout)
        if run.exit_code == 0:
            note.unlink(missing_ok=True)
            return
        endings = {
            "completed": f"ended with status {run.exit_code}",
            "timed_out": f"hung, and timed out after {TIMEOUT_SECONDS} s",
        }
        fault = ": ".join(filter(None, [endings.get(run.status, "failed"), excerpt(run.stderr.strip(), 300)]))
        note.parent.mkdir(0o700, exist_ok=True)
        note.write_text(f"the last alert, at {time.strftime('%Y-%m-%d %H:%M')}, {fault}", encoding="utf-8")


def _safe(text: str) -> str:
    return sendable(excerpt(text, TEXT_LIMIT))
