"""One HTTP request on the daemon's socket, in as few imports as it takes."""

import _socket
import os
import time

from foreman_daemon.client.layout import Layout, NoAnswer
from foreman_daemon.version import VERSION


class Hooks:
    """What the shim must know of a host with command hooks, to answer without the daemon."""

    def __init__(self, start: str, call: str, finish: str, denial: str) -> None:
        self.start, self.call, self.finish = start, call, finish  # Its names for these events.
        self.denial = denial  # The JSON that refuses a call, with %s for the reason.


_LIKE_CLAUDE = Hooks(
    "SessionStart",
    "PreToolUse",
    "Stop",
    '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":%s}}',
)
# Each `--client`, as a test holds to the descriptors. None for a host with a bridge, which takes exit 2 for a failure.
CLIENTS = {
    "claude": _LIKE_CLAUDE,
    "codex": _LIKE_CLAUDE,
    "copilot": _LIKE_CLAUDE,
    "deepagents": _LIKE_CLAUDE,
    "gemini": Hooks("SessionStart", "BeforeTool", "AfterAgent", '{"decision":"deny","reason":%s}'),
    "opencode": None,
    "pi": None,
    "pi-durable": None,
}
BODY_LIMIT = 16 * 2**20
STEPPING_DOWN = 426  # The daemon did nothing and is leaving: start another, and send the request again.
START_SECONDS = 30
ANSWER_SECONDS = 600  # A finish may wait for evidence commands. Hosts and bridges set their own, shorter limits.
MOST_SENDS = 4


def request(
    layout: Layout,
    method: str,
    route: str,
    body: bytes = b"",
    *,
    start: bool = True,
    timeout: float = ANSWER_SECONDS,
    hurry: bool = False,
) -> tuple[int, bytes]:
    """The status and body of the answer. With `start`, a missing, dead or outdated daemon is replaced first.

    The request carries a random id, under which the daemon stores a hook's answer. So when the daemon dies with the
    request in hand, it is safe to send it to the next one. With `hurry`, the daemon is told when the time is up, and
    cuts its work short to answer by then.
    """
    head = head_of(method, route, body) + (f"x-foreman-version: {VERSION}\r\n" if start else "")
    head += f"x-foreman-deadline: {time.time() + timeout:.1f}\r\n" if hurry else ""
    for attempt in range(MOST_SENDS if start else 1):
        again = "x-foreman-resent: 1\r\n" if attempt else ""
        answer = exchange(connect(layout, start), f"{head}{again}\r\n".encode() + body, timeout)
        if answer and answer[0] != STEPPING_DOWN:
            return answer
    raise NoAnswer(f"the daemon gave no answer; see {layout.log}")


def head_of(method: str, route: str, body: bytes) -> str:
    """Without the empty line that ends it."""
    variables = b"\0".join([name + b"=" + value for name, value in os.environb.items()]).hex()
    return (
        f"{method} {route} HTTP/1.1\r\nhost: foreman\r\nconnection: close\r\ncontent-type: application/json\r\n"
        f"content-length: {len(body)}\r\nx-foreman-env: {variables}\r\nx-foreman-request: {os.urandom(12).hex()}\r\n"
    )


def is_ready(layout: Layout) -> bool:
    """Whether a daemon runs that has finished starting."""
    try:
        connect(layout, start=False).close()
    except NoAnswer:
        return False
    return not os.path.exists(layout.starting)


def connect(layout: Layout, start: bool) -> _socket.socket:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        connection = _socket.socket(_socket.AF_UNIX)
        connection.settimeout(START_SECONDS)
        try:
            layout.check_socket_folder()
            connection.connect(layout.socket)
            return connection
        except BlockingIOError:  # Its backlog is full.
            connection.close()
        except (FileNotFoundError, ConnectionRefusedError):
            connection.close()
            if not start:
                raise NoAnswer("the daemon is not running") from None
            from foreman_daemon.client.launch import launch

            if launch(layout):
                continue
        time.sleep(0.01)
    raise NoAnswer(f"no daemon answers on {layout.socket}; run `foremand stop`, and see {layout.log}")


def exchange(connection: _socket.socket, message: bytes, timeout: float) -> tuple[int, bytes] | None:
    """None when the daemon hung up before its answer was whole."""
    connection.settimeout(timeout)
    received = bytearray()
    try:
        connection.sendall(message)
        while chunk := connection.recv(65536):
            received += chunk
            end = received.find(b"\r\n\r\n")
            length = received[:end].lower().partition(b"\r\ncontent-length:")[2].partition(b"\r\n")[0]
            if end > 0 and length and len(received) - end - 4 >= int(length):
                return int(received[9:12]), bytes(received[end + 4 :])
    except ConnectionError:
        pass
    except TimeoutError:
        raise NoAnswer(f"the daemon did not answer in {timeout:g} s; run `foremand stop` to replace it") from None
    finally:
        connection.close()
    return None


def paused_answer(client: str, body: bytes) -> bytes:
    """Silence would pass for approval, so the user is told where a session starts and where a receipt would be."""
    hooks, name = CLIENTS.get(client), body.partition(b'"hook_event_name"')[2].split(b'"', 2)[1:2]
    if hooks and name in ([hooks.start.encode()], [hooks.finish.encode()]):
        return b'{"systemMessage":"foreman is paused, and checks nothing here. `foremand resume` ends the pause."}'
    return b"{}"


def as_shown(answer: bytes) -> bytes:
    """Copilot CLI drops a `systemMessage`, but shows a line of progress that comes before the answer.

    No other reader of its hooks takes two lines, so this goes by a variable that it sets for hooks alone.
    """
    if b'"systemMessage"' not in answer or "COPILOT_PROJECT_DIR" not in os.environ:
        return answer
    import json

    # It draws the line as Markdown, and the line quotes the agent.
    message = json.loads(answer).get("systemMessage", "").translate({ord(mark): f"\\{mark}" for mark in "\\`*_[<&~|#"})
    return json.dumps({"type": "progress", "message": message}).encode() + b"\n" + answer if message else answer


def complaint(status: int, body: bytes) -> str:
    """The one line of an error's body."""
    import json

    try:
        return str(json.loads(body)["detail"])
    except (ValueError, KeyError, TypeError):
        return f"the daemon answered with status {status}"
