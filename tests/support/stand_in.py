"""A stand-in on the daemon's socket, for answers that the judge cannot be made to give. The shim is the real one."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingUnixStreamServer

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


class StandIn(ThreadingUnixStreamServer):
    """A judge maps an envelope to JSON, raw bytes, `(status, JSON)` or HANG_UP. The first to speak decides."""

    daemon_threads = True

    def __init__(self, path):
        super().__init__(path, _Handler)
        self.judges = []
        self.pages = {}  # The answers on other routes, by the start of the route.
        self.envelopes, self.headers, self.routes = [], [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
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


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        answer = self.server.answer(self.path, self.headers, self.rfile.read(int(self.headers["content-length"] or 0)))
        if answer is HANG_UP:
            return
        status, answer = answer if isinstance(answer, tuple) else (200, answer)
        body = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        try:
            self.send_response(status)
            self.send_header("content-length", len(body))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # The bridge has stopped waiting.

    do_GET = do_POST

    def log_message(self, *_):
        pass
