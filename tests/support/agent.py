"""One Pi session as the supervisor sees it. It reports commands and never runs them."""

import time
import uuid

from tests.support.machine import put

FAILING = "F\nFAILED tests/test_price.py::test_total - assert 8 == 12\n1 failed in 0.02s\n"
PASSING = ".\n1 passed in 0.01s\n"
TICK = 0.02  # Keeps a file's time clearly inside a call.


def refused(answer):
    return answer.get("action") in ("block", "halt")


class Agent:
    def __init__(self, send, cwd, session_id=None):
        self.send, self.cwd = send, cwd
        self.id = session_id or str(uuid.uuid4())
        self.work = None

    def envelope(self, event, **extra):
        work = {"work_id": self.work} if self.work else {}
        return {"session_id": self.id, "cwd": str(self.cwd), **work, "event": event, **extra}

    def prompt(self, text, **fields):
        self.work = str(uuid.uuid4())
        return self.send(self.envelope({"type": "input", "text": text, **fields}))

    def finish(self, message, **extra):
        return self.send(self.envelope({"type": "agent_before_settle", "last_assistant_message": message}, **extra))

    def tool(self, name, arguments, output="", exit_code=0, effects=None):
        """The answer before the call if it says anything, else the answer after it. A refused call has no effects."""
        call = {"toolName": name, "toolCallId": str(uuid.uuid4()), "input": arguments}
        before = self.send(self.envelope({"type": "tool_call", **call}))
        if refused(before):
            return before
        if effects:
            time.sleep(TICK)
            put(self.cwd, effects)
            time.sleep(TICK)
        result = {"content": [{"type": "text", "text": output}], "isError": exit_code != 0}
        if name == "bash":
            result["structuredContent"] = {"output": output, "exit_code": exit_code}
        after = self.send(self.envelope({"type": "tool_result", **call, **result}))
        return before or after

    def bash(self, command, output="", exit_code=0, effects=None):
        return self.tool("bash", {"command": command}, output, exit_code, effects)

    def write(self, path, content):
        return self.tool("write", {"path": path, "content": content}, "Wrote it.", effects={path: content})
