"""The scripted model, in the further dialects that Codex, Claude Code and Gemini CLI speak."""

import json
import uuid

from tests.support.model import OUTAGE, Call, Outage, Request, ScriptedModel
from tests.support.serving import Handler

USAGE = {"input_tokens": 1, "output_tokens": 1}


class WholeRequest(Request):
    @property
    def heard(self):
        """The whole conversation as JSON: each host wraps what a hook says in its own way."""
        return json.dumps(
            self.body.get("input") or self.body.get("contents") or self.body["messages"], ensure_ascii=False
        )


class HostModel(ScriptedModel):
    """For Codex a call is `call("exec", input=JAVASCRIPT)`, or a function of its own."""

    def __init__(self, script=()):
        super().__init__(script)
        self.RequestHandlerClass = _Handler


class ToolModel(ScriptedModel):
    """A request that offers no tools asks for something aside, such as a title, and uses up none of the script."""

    def reply_to(self, request):
        return super().reply_to(request) if request.body.get("tools") else "Aside."


class GeminiModel(ToolModel):
    def __init__(self, script=()):
        super().__init__(script)
        self.RequestHandlerClass = _GeminiHandler


class _GeminiHandler(Handler):
    def do_POST(self):
        reply = self.server.reply_to(WholeRequest(json.loads(self.body())))
        if isinstance(reply, Outage):
            self.reply(reply.status, OUTAGE)
            return
        parts = [
            {"functionCall": {"name": part.name, "args": part.arguments}} if isinstance(part, Call) else {"text": part}
            for part in (reply if isinstance(reply, list) else [reply])
        ]
        answer = json.dumps({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]})
        if "alt=sse" in self.path:
            self.reply(200, f"data: {answer}\n\n".encode(), "text/event-stream")
        else:
            self.reply(200, answer.encode())


class _Handler(Handler):
    def do_POST(self):
        reply = self.server.reply_to(WholeRequest(json.loads(self.body())))
        if isinstance(reply, Outage):
            self.reply(reply.status, OUTAGE)
            return
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        dialect = _responses if self.path.startswith("/v1/responses") else _messages
        for kind, fields in dialect(reply, uuid.uuid4().hex[:12]):
            self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())


def _responses(reply, id):
    if not isinstance(reply, Call):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    elif reply.name == "exec":
        item = {"type": "custom_tool_call", "call_id": id, "name": "exec", **reply.arguments}
    else:
        namespace, _, name = reply.name.rpartition(".")
        item = {"type": "function_call", "call_id": id, "name": name, "arguments": json.dumps(reply.arguments)}
        item["namespace"] = namespace or None
    yield "response.created", {"response": {"id": id}}
    yield "response.output_item.done", {"item": item}
    yield "response.completed", {"response": {"id": id}}


def _messages(reply, id):
    if isinstance(reply, Call):
        block, reason = {"type": "tool_use", "id": f"toolu_{id}", "name": reply.name, "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    else:
        block, reason, delta = {"type": "text", "text": ""}, "end_turn", {"type": "text_delta", "text": reply}
    message = {"id": id, "type": "message", "role": "assistant", "model": "model", "content": [], "usage": USAGE}
    yield "message_start", {"message": message}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": {"stop_reason": reason}, "usage": USAGE}
    yield "message_stop", {}
