"""What the servers that stand in for a model or a daemon have in common."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler


class InBackground:
    """For a `socketserver` class: it serves for the length of a `with`."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def body(self):
        return self.rfile.read(int(self.headers["content-length"] or 0))

    def reply(self, status, body, kind="application/json"):
        with suppress(ConnectionError):  # The caller has stopped waiting.
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", len(body))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
