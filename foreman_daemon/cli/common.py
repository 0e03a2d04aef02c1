"""What every command shares: calls to the daemon and JSON output."""

import json
from typing import Any

from foreman_daemon.client.layout import Layout, NoAnswer
from foreman_daemon.client.wire import complaint, request

Json = dict[str, Any]


def ask(layout: Layout, method: str, route: str, body: Any = None, *, start: bool = True, timeout: float = 60) -> Any:
    """The daemon's JSON answer. Raises `Failure`, which `main` prints as one line."""
    sent = b"" if body is None else json.dumps(body).encode()
    status, answer = request(layout, method, route, sent, start=start, timeout=timeout)
    if status >= 400:
        raise NoAnswer(complaint(status, answer))
    return json.loads(answer)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2), flush=True)
