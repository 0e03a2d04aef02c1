"""Follows `GET /v1/events`, through any number of restarts of the daemon. It never starts one."""

import contextlib
import json
import queue
import select
import sys
import threading
import time
from collections.abc import Iterator

import httpx

from foreman_daemon.cli.records import route_with
from foreman_daemon.client.layout import Layout, NoAnswer
from foreman_daemon.core.events import Json

TICK_SECONDS = 1
RETRY_SECONDS = 0.5
SILENCE_SECONDS = 60  # Several of the daemon's heartbeats.
BACKLOG = 1000


def follow(layout: Layout, selection: Json, after: str | None = None) -> Iterator[list[Json]]:
    """The decisions past `after`, in batches, with an empty one each quiet second. It ends when stdout is closed."""
    arrived: queue.Queue[Json] = queue.Queue(BACKLOG)
    threading.Thread(target=_listen, args=(layout, selection, after, arrived), daemon=True).start()
    while not _reader_has_left():
        try:
            yield [arrived.get(timeout=TICK_SECONDS), *(arrived.get() for _ in range(arrived.qsize()))]
        except queue.Empty:
            yield []


def _listen(layout: Layout, selection: Json, after: str | None, arrived: queue.Queue[Json]) -> None:
    url = f"http://foreman{route_with('/v1/events', selection)}"
    client = httpx.Client(transport=httpx.HTTPTransport(uds=layout.socket), timeout=SILENCE_SECONDS, trust_env=False)
    while True:
        with contextlib.suppress(httpx.TransportError, OSError, NoAnswer):
            layout.check_socket_folder()
            with client.stream("GET", url, headers={"last-event-id": after} if after else {}) as response:
                for line in _lines(response.iter_bytes()):
                    if line.startswith(b"data:"):
                        decision = json.loads(line.removeprefix(b"data:"))
                        after = decision["id"]
                        arrived.put(decision)
        time.sleep(RETRY_SECONDS)


def _lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """httpx's own would also split at the line separators of Unicode, which JSON text may hold."""
    unfinished = b""
    for chunk in chunks:
        *whole, unfinished = (unfinished + chunk).split(b"\n")
        yield from whole


def _reader_has_left() -> bool:
    output = select.poll()
    output.register(sys.stdout, select.POLLERR | select.POLLHUP)
    return any(event & (select.POLLERR | select.POLLHUP) for _, event in output.poll(0))
