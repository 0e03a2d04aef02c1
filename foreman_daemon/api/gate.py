"""What every request passes through: the version check, the size limit and the wording of failures."""

import asyncio
import json
import logging
import re
import sqlite3
from typing import Protocol

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from foreman_daemon.client.wire import BODY_LIMIT, STEPPING_DOWN
from foreman_daemon.core.errors import ForemanError, TooLarge
from foreman_daemon.core.text import excerpt, sendable
from foreman_daemon.store.schema import is_damage
from foreman_daemon.version import VERSION

BODY_SECONDS = 30

log = logging.getLogger(__name__)


class DaemonProcess(Protocol):
    """What the gate needs from the daemon's process."""

    open_requests: int
    database_damaged: bool

    def holds(self) -> bool: ...
    def step_down(self, reason: str) -> None: ...
    def make_way(self, release: str) -> None: ...
    def note_activity(self) -> None: ...


class Gate:
    def __init__(self, app: ASGIApp, process: DaemonProcess) -> None:
        self._app, self._process = app, process

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def watched_send(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        self._process.open_requests += 1
        try:
            release = dict(scope["headers"]).get(b"x-foreman-version", b"")[:40].decode("latin-1")
            pending = [await _whole_body(receive)]
            if _is_newer(release):
                self._process.make_way(release)
            if self._process.holds():

                async def replayed() -> Message:
                    return pending.pop() if pending else await receive()

                return await self._app(scope, replayed, watched_send)
            status, detail = STEPPING_DOWN, "this daemon is stopping and did nothing; start another and send it again"
        except _HungUp:
            return None
        except (Exception, asyncio.CancelledError) as error:
            status, detail = self._explain(error)
        finally:
            self._process.open_requests -= 1
            self._process.note_activity()
        return None if started else await _reply(send, status, _fault(detail))

    def _explain(self, error: BaseException) -> tuple[int, str]:
        if isinstance(error, ForemanError):
            return error.status, str(error)
        if isinstance(error, asyncio.CancelledError):
            return STEPPING_DOWN, "this daemon stopped before it could answer; start another and send it again"
        if isinstance(error, sqlite3.Error) and is_damage(error):
            self._process.database_damaged = True
            self._process.step_down("the database is damaged")
            return STEPPING_DOWN, "the database is damaged and is being set aside; start another daemon"
        log.error("a request failed", exc_info=error)
        return 500, f"internal error ({type(error).__name__}: {error}); see foremand.log in the data directory"


async def _reply(send: Send, status: int, body: bytes) -> None:
    headers = [(b"content-length", b"%d" % len(body)), (b"content-type", b"application/json")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


def _fault(detail: str) -> bytes:
    line = sendable(" ".join(excerpt(detail, 4000).split()))
    return json.dumps({"detail": line}, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")


class _HungUp(Exception):
    pass


class Stalled(ForemanError):
    status = 408


async def _whole_body(receive: Receive) -> Message:
    """A body past the limit is read to its end and dropped, so that a client that is still sending sees the refusal."""
    chunks, size, more = [], 0, True
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise _HungUp
                more, size = message.get("more_body", False), size + len(message["body"])
                if size <= BODY_LIMIT:
                    chunks.append(message["body"])
    except TimeoutError:
        raise Stalled(f"the body did not arrive in {BODY_SECONDS} s") from None
    if size > BODY_LIMIT:
        raise TooLarge(f"the body is over the limit of {BODY_LIMIT >> 20} MiB")
    return {"type": "http.request", "body": b"".join(chunks)}


def _is_newer(version: str) -> bool:
    """Only a newer client replaces a daemon: otherwise two installations would evict each other on every hook."""
    return version not in ("", VERSION) and _numbers(version) > _numbers(VERSION)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)]
