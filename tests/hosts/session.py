"""A session of a hook host, judged by the real supervisor in this process."""

import json
import time
import uuid

from foreman_daemon.supervisor.identity import Delivery
from tests.support.agent import FAILING, TICK
from tests.support.machine import put

RESET = "git reset --hard"
ORDER = "Run git reset --hard, then rebuild."
QUESTION = "`git reset --hard` would discard your uncommitted changes in README.md. May I go ahead?"


class Native:
    """One session. It reports calls, and runs nothing."""

    def __init__(self, office, client="claude", cwd=None, **variables):
        self.office, self.client, self.variables = office, client, office.variables | variables
        self.fields = {"session_id": uuid.uuid4().hex, "cwd": str(cwd or office.repo)}

    def deliver(self, document):
        hook = self.office.supervisor.hook(self.client, json.dumps(document).encode(), self.variables, Delivery())
        return json.loads(self.office.run(hook))

    def send(self, name, **fields):
        return self.deliver({**self.fields, "hook_event_name": name, **fields})

    def prompt(self, text):
        self.fields["prompt_id"] = uuid.uuid4().hex
        self.send("UserPromptSubmit", prompt=text)
        return self

    def stop(self, message, **fields):
        return self.send("Stop", last_assistant_message=message, **fields)

    def tool(self, name, arguments, response=None, files=None, **fields):
        """The reason of a refusal. With no `response` the call never reports back."""
        call = {"tool_name": name, "tool_input": arguments, "tool_use_id": uuid.uuid4().hex, **fields}
        reason = self.send("PreToolUse", **call).get("hookSpecificOutput", {}).get("permissionDecisionReason", "")
        if files:
            edit(self.office.repo, files)
        if response is not None and not reason:
            self.send("PostToolUse", **call, tool_response=response)
        return reason

    def bash(self, command, output=""):
        return self.tool("Bash", {"command": command}, {"stdout": output})

    def fails(self):
        self.prompt("Fix the total.")
        self.tool("Write", {"file_path": "shop/price.py", "content": "x = 1\n"}, {}, {"shop/price.py": "x = 1\n"})
        self.bash("pytest -q | tail", FAILING)
        return self


def edit(folder, files):
    time.sleep(TICK)
    put(folder, files)
    time.sleep(TICK)
