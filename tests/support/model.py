"""A scripted model: an OpenAI-style chat server on loopback.

A reply is the final text, a tool call, a list of texts and calls (one parallel batch), an `Outage`, or a function from
the `Request` to a reply. A function may wait, to hold the agent at that point.
"""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import ThreadingHTTPServer

from foreman_daemon.hosts.wire import text_in
from tests.support.serving import Handler, InBackground

PATIENCE = 120
UNSCRIPTED = "The script has no reply to this."
OUTAGE = b'{"error": {"message": "A scripted outage."}}'
USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}


@dataclass
class Call:
    name: str
    arguments: dict


@dataclass
class Outage:
    """An HTTP error. Pi retries a 5xx, and not a 400."""

    status: int = 400


def call(name, /, **arguments):
    return Call(name, arguments)


def bash(command):
    return call("bash", command=command)


def write(path, content):
    return call("write", path=path, content=content)


def edit(path, old, new):
    return call("edit", path=path, edits=[{"oldText": old, "newText": new}])


@dataclass
class Request:
    body: dict

    def texts(self, *roles):
        """The text of each message with one of these roles."""
        return [text_in(each.get("content")) for each in self.body["messages"] if each["role"] in roles]

    @property
    def system(self):
        return "\n".join(self.texts("system", "developer"))

    @property
    def heard(self):
        """All that users, extensions and tools have said."""
        return "\n".join(self.texts("user", "tool"))

    @property
    def last(self):
        return self.texts("user", "tool")[-1]

    @property
    def turn(self):
        """How many replies this conversation has had."""
        return len(self.texts("assistant"))

    @property
    def tools(self):
        return {tool["function"]["name"]: tool["function"] for tool in self.body.get("tools", [])}


class Hold:
    """Stands in a script for `reply`, and keeps the caller waiting for it until it is released."""

    def __init__(self, reply):
        self._reply = reply
        self._reached, self._released = threading.Event(), threading.Event()

    def __call__(self, _request):
        self._reached.set()
        self._released.wait(PATIENCE)
        return self._reply

    def wait(self):
        assert self._reached.wait(PATIENCE), "nothing reached this point of the script"

    def release(self):
        self._released.set()


def by_prompt(scripts):
    """A script for many conversations at once: `{words in its first user message: [its replies, in order]}`."""

    def reply(request):
        replies = next((replies for words, replies in scripts.items() if words in request.texts("user")[0]), [])
        return replies[request.turn] if request.turn < len(replies) else UNSCRIPTED

    return reply


class ScriptedModel(InBackground, ThreadingHTTPServer):
    """`script` is a list of replies, given out in order, or one function for every request. It can be replaced."""

    request_queue_size = 64

    def __init__(self, script=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self._lock = threading.Lock()

    def play(self, *replies):
        """Start afresh with these replies."""
        self.script, self.requests = replies, []

    def reply_to(self, request):
        with self._lock:
            number = len(self.requests)
            self.requests.append(request)
        reply = self.script if callable(self.script) else [*self.script[number:], UNSCRIPTED][0]
        while callable(reply):
            reply = reply(request)
        return reply


class _Handler(Handler):
    def do_POST(self):
        reply = self.server.reply_to(Request(json.loads(self.body())))
        if isinstance(reply, Outage):
            self.reply(reply.status, OUTAGE)
        else:
            self.reply(200, f"data: {json.dumps(_chunk(reply))}\n\ndata: [DONE]\n\n".encode(), "text/event-stream")


def _chunk(reply):
    parts = reply if isinstance(reply, list) else [reply]
    calls = [
        {
            "index": index,
            "id": f"call_{uuid.uuid4().hex[:12]}",
            "type": "function",
            "function": {"name": part.name, "arguments": json.dumps(part.arguments)},
        }
        for index, part in enumerate(part for part in parts if isinstance(part, Call))
    ]
    delta = {"role": "assistant", "content": "".join(part for part in parts if isinstance(part, str))}
    choice = {"index": 0, "delta": delta | {"tool_calls": calls}, "finish_reason": "tool_calls" if calls else "stop"}
    return {"id": "scripted", "object": "chat.completion.chunk", "choices": [choice], "usage": USAGE}
