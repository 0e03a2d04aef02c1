"""A stand-in on the daemon's socket, for answers that the judge cannot be made to give. The shim is the real one."""

import json
import os
from socketserver import ThreadingUnixStreamServer

from tests.support.serving import Handler, InBackground

HANG_UP = object()


def say(action, reason, **fields):
    return {"action": action, "reason": reason, **fields}


def on(kind, answer, containing=""):
    """A judge that gives `answer` to the events of one type that contain some text, and is silent otherwise."""

    def judge(envelope):
        if envelope["event"]["type"] != kind or containing not in json.dumps(envelope["event"]):
            return {}
        return answer(envelope) if callable(answer) else answer

    return judge


class StandIn(InBackground, ThreadingUnixStreamServer):
    """A judge maps an envelope to JSON, raw bytes, `(status, JSON)` or HANG_UP. The first to speak decides."""

    daemon_threads = True

    def __init__(self, path):
        super().__init__(path, _Handler)
        self.judges = []
        self.pages = {}  # The answers on other routes, by the start of the route.
        self.envelopes, self.headers, self.routes = [], [], []

    def server_close(self):
        super().server_close()
        os.unlink(self.server_address)

    def judge(self, *judges):
        self.judges = judges

    def sent(self, kind):
        return [envelope for envelope in self.envelopes if envelope["event"]["type"] == kind]

    def events(self, kind):
        return [envelope["event"] for envelope in self.sent(kind)]

    def answer(self, route, headers, body):
        self.routes.append(route)
        if not route.startswith("/v1/hooks/"):
            return next((page for start, page in self.pages.items() if route.startswith(start)), {})
        self.envelopes.append(envelope := json.loads(body))
        self.headers.append(headers)
        return next(filter(None, (judge(envelope) for judge in self.judges)), {})


class _Handler(Handler):
    def do_POST(self):
        answer = self.server.answer(self.path, self.headers, self.body())
        if answer is not HANG_UP:
            status, answer = answer if isinstance(answer, tuple) else (200, answer)
            self.reply(status, answer if isinstance(answer, bytes) else json.dumps(answer).encode())

    do_GET = do_POST
