"""Runs uvicorn on the socket that we bound ourselves: its own `uds=` would open the socket to every user."""

import asyncio
import contextlib
import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import uvicorn
import uvloop

from foreman_daemon.api.app import create_app
from foreman_daemon.api.context import Services
from foreman_daemon.api.gate import Gate
from foreman_daemon.api.peer import PeerProtocol
from foreman_daemon.client.launch import BACKLOG
from foreman_daemon.client.layout import Layout
from foreman_daemon.core.sqlite_version import sqlite_fault
from foreman_daemon.crew.engine import Crew
from foreman_daemon.crew.recovery import recover
from foreman_daemon.daemon import upkeep
from foreman_daemon.daemon.lock import DaemonLock
from foreman_daemon.daemon.warming import warm_up
from foreman_daemon.store import schema
from foreman_daemon.store.database import Database
from foreman_daemon.store.decisions import last_decision_id
from foreman_daemon.supervisor.supervisor import Supervisor

GRACE_SECONDS = 5
KEEP_ALIVE_SECONDS = 600
THREADS = 128  # They wait for git and evidence commands, and no session should wait for another's.

log = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Generator[None]:
        yield  # uvicorn would raise the signal again after its shutdown, and skip ours.


def serve(layout: Layout, lock: int, listener: int) -> None:
    if fault := sqlite_fault():
        log.warning("%s", fault)
    schema.prepare(Path(layout.database))
    uvloop.run(_serve(layout, lock, socket.socket(fileno=listener)))


async def _serve(layout: Layout, lock: int, listener: socket.socket) -> None:
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor(THREADS))
    daemon_lock = DaemonLock(layout, lock)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        loop.add_signal_handler(number, daemon_lock.step_down, f"got {number.name}")
    async with Database(Path(layout.database)) as database:
        supervisor = Supervisor(layout, database, await last_decision_id(database))
        services = Services(supervisor, Crew(supervisor))
        for problem in supervisor.configs.load(os.environ).problems:
            log.warning("%s", problem)
        await recover(layout, database)
        await supervisor.ci.resume()
        server = _Server(_config(Gate(create_app(services), daemon_lock)))
        sys.setswitchinterval(0.001)  # A hook waits this long, at each of its turns, for a thread that is computing.
        gc.freeze()
        gc.enable()
        Path(layout.starting).unlink(missing_ok=True)
        serving = asyncio.create_task(server.serve([listener]))
        serving.add_done_callback(lambda _: daemon_lock.step_down("the server ended"))
        work = upkeep.watch(services, daemon_lock), upkeep.sweep(services), warm_up(daemon_lock)
        chores = [asyncio.create_task(each) for each in work]
        await daemon_lock.ended.wait()
        for chore in chores:
            chore.cancel()
        supervisor.feed.close()
        await services.crew.close()
        server.should_exit = True
        await serving
        await supervisor.close()
    if daemon_lock.database_damaged and daemon_lock.is_own(layout.database):
        schema.set_aside(Path(layout.database))


def _config(app: Gate) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        http=PeerProtocol,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        date_header=False,
        backlog=BACKLOG,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
