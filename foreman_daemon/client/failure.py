"""What the shim tells each host when the supervisor has given no answer."""

import json
import re

from foreman_daemon.client.wire import CLIENTS

ADVICE = "Run `foremand doctor` to find the fault, or `foremand pause` to work unsupervised."
_EVENT = re.compile(rb'(?<!\\)"hook_event_name"\s*:\s*"(\w+)"')


def failure_answer(client: str, body: bytes, cause: str) -> bytes | None:
    """The answer to print with exit 0, or None for exit 2.

    Hosts with command hooks read exit 2 as a block. At a finish that would send the agent back for ever, so there
    only a tool call is refused. The event is found by pattern, because the body may be the very thing that is broken.
    """
    found = _EVENT.search(body)
    # For a mistyped client, the event shows whether a command hook sent it.
    failure = CLIENTS.get(client, next(filter(None, CLIENTS.values())) if found else None)
    if failure is None or not (found or (body.strip() and b'"event"' not in body)):
        return None
    before_call, denial = failure
    message = f"The foreman supervisor failed: {cause}. {ADVICE}"
    answer = {"systemMessage": message}
    # An event with no name gets the denial too: that refuses a tool call, and means nothing at a finish.
    if not found or found[1].decode() == before_call:
        answer |= json.loads(denial % json.dumps(f"This call was refused. Stop and tell the user: {message}"))
    return json.dumps(answer).encode()
