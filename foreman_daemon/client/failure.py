"""What the shim tells each host when the supervisor has given no answer."""

import json
import os
import re
import shlex

from foreman_daemon.client.layout import Layout, NoAnswer
from foreman_daemon.client.missed import note_missed
from foreman_daemon.client.pauses import pause_at
from foreman_daemon.client.wire import CLIENTS, paused_answer

_EVENT = re.compile(rb'(?<!\\)"hook_event_name"\s*:\s*"(\w+)"')


def failure_answer(client: str, body: bytes, cause: str, layout: Layout | None = None) -> bytes | None:
    """The answer to print with exit 0, or None for exit 2. There is no `layout` when the hook's own words are wrong.

    Hosts with command hooks read exit 2 as a block. At a finish that would send the agent back for ever, so there
    only a tool call is refused. The event is found by pattern, because the body may be the very thing that is broken.
    """
    if layout and client in CLIENTS and _is_paused(layout, body):
        note_missed(layout, body)
        return paused_answer(client, body)
    found = _EVENT.search(body)
    # For a mistyped client, the event shows whether a command hook sent it.
    known = [each for each in CLIENTS.values() if each] if found else []
    hooks = CLIENTS.get(client, max(known, key=lambda each: each.call.encode() in body, default=None))
    if hooks is None or not (found or (body.strip() and b'"event"' not in body)):
        return None
    way_out = _way_out(layout if client in CLIENTS else None)
    message = f"The foreman supervisor failed: {cause}. Run `foremand doctor` to find the fault, or {way_out}."
    answer = {"systemMessage": message}
    # An event with no name gets the denial too: that refuses a tool call, and means nothing at a finish.
    if not found or found[1].decode() == hooks.call:
        answer |= json.loads(hooks.denial % json.dumps(f"This call was refused. Stop and tell the user: {message}"))
    return json.dumps(answer).encode()


def _is_paused(layout: Layout, body: bytes) -> bool:
    """A repository's pause is a way out too, though the daemon is not there to see which repository this is."""
    try:
        return pause_at(layout, json.loads(body)["cwd"]) is not None
    except (ValueError, LookupError, TypeError, RecursionError):
        return False


def _way_out(layout: Layout | None) -> str:
    """A pause is a file in the data directory, which may be just what is broken."""
    if layout is None or not _takes_a_file(layout):
        return "`foremand uninstall` to work unsupervised"
    usual = layout.data_dir == Layout("~/.foreman").data_dir
    where = "" if usual else f" --data-dir {shlex.quote(layout.data_dir)}"
    return f"`foremand pause{where}` to work unsupervised"


def _takes_a_file(layout: Layout) -> bool:
    try:
        layout.prepare()
        trial = f"{layout.data_dir}/foremand.trial-{os.getpid()}"
        os.close(os.open(trial, os.O_CREAT | os.O_WRONLY, 0o600))
        os.unlink(trial)
    except (NoAnswer, OSError):
        return False
    return True
