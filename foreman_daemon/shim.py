"""The `foreman` command: a byte pump between a host and the daemon.

It runs twice for every tool call, so it imports next to nothing, and parses no JSON for a silent answer. A test holds
the list of modules.
"""

import os
import sys

from foreman_daemon.client.layout import Layout, NoAnswer
from foreman_daemon.client.wire import BODY_LIMIT, CLIENTS, as_shown, complaint, is_ready, paused_answer, request
from foreman_daemon.version import VERSION

USAGE = f"""usage: foreman hook [--client {"|".join(CLIENTS)}] [--data-dir DIR] [--details]
       foreman connect [--data-dir DIR]

hook     judge one event: a JSON document on stdin, the answer on stdout
connect  start the daemon if need be, and print {{"socket", "paused"}} as JSON

--details adds `rule`, `decision_id` and `overrulable` to the answer for pi and pi-durable.
Everything else is in `foremand`."""
PLAIN_CLIENTS = ("pi", "pi-durable")
PLAIN_SECONDS = 117  # Their published bridge kills the shim after 120 s.


def main() -> None:
    status = run(sys.argv[1:])
    sys.stdout.flush()
    os._exit(status)  # The interpreter's own shutdown takes longer than the daemon's answer.


def run(arguments: list[str]) -> int:
    if "--version" in arguments or "--help" in arguments or "-h" in arguments:
        print(f"foreman-daemon {VERSION}" if "--version" in arguments else USAGE)
        return 0
    command = arguments[0] if arguments else ""
    options = {"--client": "codex", "--data-dir": ""}
    body = layout = None
    try:
        if command not in ("hook", "connect"):
            raise NoAnswer(f"expected `hook` or `connect`, got {command!r}; other commands are in `foremand`")
        _read_options([word for word in arguments[1:] if word != "--details"], options)
        layout = Layout(options["--data-dir"])
        if command == "connect":
            answer = _connect(layout)
        elif os.environ.get("FOREMAN_MANAGED_WORKER") == "1":
            answer = b"{}"
        else:
            body = _read_stdin()
            answer = _hook(layout, options["--client"].lower(), body, "--details" in arguments)
    except (NoAnswer, OSError) as error:
        if body is None:
            body = _read_stdin() if command == "hook" and not os.isatty(0) else b""
        return _fail(command, options["--client"].lower(), body, " ".join(str(error).split()), layout)
    sys.stdout.buffer.write(as_shown(answer) + b"\n")
    return 0


def _read_options(arguments: list[str], options: dict[str, str]) -> None:
    rest = iter(arguments)
    for argument in rest:
        name, joined, value = argument.partition("=")
        if name not in options:
            raise NoAnswer(f"unknown option {argument!r}; see `foreman --help`")
        options[name] = value if joined else next(rest, "")
        if not options[name]:
            raise NoAnswer(f"{name} needs a value")


def _read_stdin() -> bytes:
    body = sys.stdin.buffer.read(BODY_LIMIT + 1)
    while len(body) > BODY_LIMIT and sys.stdin.buffer.read(2**20):
        pass  # Spare the host a broken pipe.
    return body


def _hook(layout: Layout, client: str, body: bytes, details: bool) -> bytes:
    if client not in CLIENTS:
        raise NoAnswer(f"unknown client {client!r}; expected one of {', '.join(CLIENTS)}")
    if layout.paused:
        from foreman_daemon.client.missed import note_missed

        note_missed(layout, body)
        return paused_answer(client, body)
    if len(body) > BODY_LIMIT:
        raise NoAnswer(f"the event is over the limit of {BODY_LIMIT >> 20} MiB")
    route = f"/v1/hooks/{client}"
    if _may_start_a_session(client, body) and not is_ready(layout):
        from foreman_daemon.client.session_start import without_waiting

        if answer := without_waiting(layout, client, route, body):
            return answer
    if details or client not in PLAIN_CLIENTS:
        return _accepted(*request(layout, "POST", route, body))
    answer = _accepted(*request(layout, "POST", route, body, timeout=PLAIN_SECONDS, hurry=True))
    if answer == b"{}":
        return answer
    from foreman_daemon.client.plain import plain_answer

    return plain_answer(answer, body)


def _may_start_a_session(client: str, body: bytes) -> bool:
    hooks = CLIENTS[client]
    return f'"{hooks.start if hooks else "session_start"}"'.encode() in body


def _connect(layout: Layout) -> bytes:
    import json

    paused = layout.paused
    if not paused:
        _accepted(*request(layout, "GET", "/v1/health"))
    return json.dumps({"socket": layout.socket, "paused": paused}).encode()


def _accepted(status: int, answer: bytes) -> bytes:
    if status != 200:
        raise NoAnswer(complaint(status, answer))
    return answer


def _fail(command: str, client: str, body: bytes, cause: str, layout: Layout | None) -> int:
    from foreman_daemon.client.failure import failure_answer

    print(f"foreman {command}".strip() + f": {cause}", file=sys.stderr, flush=True)
    answer = failure_answer(client, body, cause, layout)
    if answer is None:
        return 2
    sys.stdout.buffer.write(as_shown(answer) + b"\n")
    return 0
