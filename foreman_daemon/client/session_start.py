"""Starts the daemon at a session's start, so that it gets ready while the user types. The host does not wait for it."""

import json
import os

from foreman_daemon.client.layout import Layout
from foreman_daemon.client.pauses import pause_at
from foreman_daemon.client.wire import CLIENTS, START_SECONDS, complaint, connect, exchange, head_of, paused_answer


def without_waiting(layout: Layout, client: str, route: str, body: bytes) -> bytes | None:
    """The answer to a session's start, which a child of this process delivers. None for any other event."""
    cwd = _folder_of_start(client, body)
    if cwd is None:
        return None
    if pause_at(layout, cwd):
        return paused_answer(client, body)
    connection = connect(layout, start=True)  # Here, so that it is in the backlog before the session's next event.
    log = os.open(layout.log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    if os.fork():
        return b"{}"
    try:
        os.setsid()
        # A host waits until each of its pipes is closed.
        for descriptor in set(map(int, os.listdir("/dev/fd"))) - {connection.fileno(), log}:
            os.closerange(descriptor, descriptor + 1)
        # It is sent only once: a daemon that is stopped meanwhile stays stopped.
        answer = exchange(connection, f"{head_of('POST', route, body)}\r\n".encode() + body, START_SECONDS)
        if answer and answer[0] != 200:
            os.write(log, f"a session's start was not recorded: {complaint(*answer)}\n".encode())
    finally:
        os._exit(0)


def _folder_of_start(client: str, body: bytes) -> str | None:
    """None also for an event that is plainly broken, whose sender is to hear why."""
    try:
        event = json.loads(body)
        if hooks := CLIENTS[client]:
            is_start = event["hook_event_name"] == hooks.start
        else:
            is_start = client == "pi" and event["event"]["type"] == "session_start"
        session, cwd = event["session_id"], event["cwd"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    if not (is_start and session and isinstance(session, str) and isinstance(cwd, str)):
        return None
    return cwd if os.path.isabs(cwd) and os.path.isdir(cwd) else None
