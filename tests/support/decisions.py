"""The decision APIs on loopback, written from their documented wire formats, with the ways in which they fail."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "plain-words-0123"  # Shaped like no real key, so that only knowing the value can keep it out of evidence.
YES_IS_TROUBLE = ("needs_human", "agents_md_drift", "worker_stuck", "work_off_track", "needs_verification")


@dataclass
class Request:
    path: str
    headers: dict
    raw: bytes
    port: int  # The client's, which tells its connections apart.
    at: float = field(default_factory=time.monotonic)

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def state(self):
        if "messages" in self.body:
            return json.loads(self.section("Evidence"))
        return self.body["state"] if "state" in self.body else json.loads(self.body["input"])

    @property
    def names(self):
        if "messages" in self.body:
            return [line.partition(": ")[0] for line in self.section("Questions").split("\n")]
        return [one if isinstance(one, str) else one["name"] for one in self.body["questions"]]

    def section(self, title):
        """Of a chat message."""
        return self.body["messages"][0]["content"].partition(f"\n{title}:\n")[2].partition("\n\n")[0]

    def asks(self, check):
        return any(name.endswith(f"__{check}") for name in self.names)


@dataclass
class Fault:
    status: int = 200
    body: bytes = b'{"error": {"message": "it broke"}}'
    headers: dict = field(default_factory=dict)
    truncated: bool = False


def completion(content, finish_reason="stop", **more):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": content, **more}}
    usage = {"prompt_tokens": 100, "completion_tokens": 1, "total_tokens": 101}
    return Fault(200, json.dumps({"model": "served", "choices": [choice], "usage": usage}).encode())


class Decisions(ThreadingHTTPServer):
    """Unless `scores` says otherwise, the job is healthy and done, and nothing is routed."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.scores = {}  # By check name, or by id for routing. None leaves the answer out or refuses it.
        self.faults = []  # For the next requests, one each.
        self.fault = None  # For all after those.
        self.latency = 0
        self.answering = threading.Event()  # Clear it to hold replies back.
        self.answering.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # A client that has given up.

    @property
    def variables(self):
        return {"TYPESAFE_BASE_URL": self.url, "TYPESAFE_API_KEY": KEY}

    @property
    def openai_variables(self):
        return {"FOREMAN_DECISION_PROVIDER": "openai", "OPENAI_BASE_URL": f"{self.url}/v1/", "OPENAI_API_KEY": KEY}

    @property
    def chat_variables(self):
        address = {"FOREMAN_DECISION_PROVIDER": "chat", "FOREMAN_CHAT_BASE_URL": f"{self.url}/v1"}
        return address | {"FOREMAN_DECISION_MODEL": "small"}

    def asking(self, check):
        return [request for request in self.requests if request.asks(check)]

    def reply(self, request):
        chat = "/v1/chat/completions" in request.path
        if request.headers.get("authorization") not in (f"Bearer {KEY}", *([None] if chat else [])):
            return Fault(401, json.dumps({"detail": f"Bad key: {request.headers.get('authorization')}"}).encode())
        if fault := self.faults.pop(0) if self.faults else self.fault:
            return fault
        scores = {name: self._score(name) for name in request.names}
        if chat:
            return completion(json.dumps({name: score for name, score in scores.items() if score is not None}))
        if request.path.endswith("/v1/systemone"):
            answers = {name: {"type": "noul", "noul": score} for name, score in scores.items() if score is not None}
        elif request.path.endswith("/v1/decisions"):
            answers = [
                {
                    "name": name,
                    **({"type": "refusal"} if score is None else {"type": "predicate", "probability": score}),
                }
                for name, score in scores.items()
            ]
        else:
            return Fault(404)
        usage = {"input_tokens": 100, "output_tokens": 1}
        return Fault(200, json.dumps({"model": request.body["model"], "answers": answers, "usage": usage}).encode())

    def _score(self, name):
        owner, _, check = name.partition("__")
        return self.scores.get(check, 0.05 if owner == "responsibility" or check in YES_IS_TROUBLE else 0.95)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"]))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, raw, self.client_address[1])
        reply = self.server.reply(request)
        self.server.requests.append(request)
        time.sleep(self.server.latency)
        self.server.answering.wait()
        self.send_response(reply.status)
        for name, value in {"content-length": len(reply.body) + 50 * reply.truncated, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)
        self.close_connection = reply.truncated

    def log_message(self, *_):
        pass
