"""Answers hooks without FastAPI, which is loaded for the other routes once the first hook has its answer.

Its import would add a third to the day's first wait, and its routing a tenth to every later one.
"""

import asyncio
import gc
import math
import time

from starlette.types import ASGIApp, Receive, Scope, Send

from foreman_daemon.api.context import Services, variables_in
from foreman_daemon.api.gate import reply
from foreman_daemon.core.errors import Invalid
from foreman_daemon.supervisor.identity import Delivery

HOOKS = "/v1/hooks/"


async def answer_hook(services: Services, scope: Scope, receive: Receive) -> bytes:
    """Behind the gate, where the whole body comes in one message."""
    headers = dict(scope["headers"])
    request, resent = headers.get(b"x-foreman-request", b"").decode("latin-1"), b"x-foreman-resent" in headers
    delivery = Delivery(request, resent, receive, _deadline(headers.get(b"x-foreman-deadline")))
    body = (await receive())["body"]
    return await services.supervisor.hook(scope["path"].removeprefix(HOOKS), body, variables_in(scope), delivery)


def _deadline(header: bytes | None) -> float:
    """On the monotonic clock. The header has a time of day, so that the daemon's start and a resend count too."""
    if header is None:
        return math.inf
    if not header.replace(b".", b"", 1).isdigit():
        raise Invalid("x-foreman-deadline: expected seconds since 1970")
    return time.monotonic() + float(header) - time.time()


class HookShortcut:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._routes: ASGIApp | None = None
        self._loading = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] == "POST" and scope["path"].startswith(HOOKS):
            await reply(send, 200, await answer_hook(self._services, scope, receive))
        else:
            await (await self.routes())(scope, receive, send)

    async def routes(self) -> ASGIApp:
        async with self._loading:
            self._routes = self._routes or await asyncio.to_thread(self._load)
        return self._routes

    def _load(self) -> ASGIApp:
        from foreman_daemon.api.app import create_app

        app = create_app(self._services)
        gc.freeze()  # Otherwise each full collection would search all that was just imported.
        return app
