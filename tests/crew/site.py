"""A user with Pi, the crew's extension and a scripted model."""

import json
import os
import uuid

from foreman_daemon.hosts.bridges import Bridge, bridge_path
from tests.support.model import bash, by_prompt, call
from tests.support.pi import BRIDGE, Pi, processes_in
from tests.support.waiting import until

CREW = bridge_path(Bridge.CREW)
# One command in the background, one in a session of its own, and one that the shell tool waits for.
LINGER = bash("sleep 600 >/dev/null 2>&1 & setsid sleep 600 >/dev/null 2>&1 & sleep 600")


def answer(result="Done.", success=True):
    return call("jack_subagent_result", success=success, result=result)


def details(events, tool):
    """Of each finished call of a tool."""
    return [e["result"].get("details") for e in events if e["type"] == "tool_execution_end" and e["toolName"] == tool]


class Site:
    def __init__(self, machine, model):
        self.machine, self.model = machine, model
        self.pi = Pi(machine, model, [CREW, BRIDGE])
        self.repo, self.session = machine.repo(), str(uuid.uuid4())
        self._api = machine.api()

    def script(self, scripts):
        self.model.script, self.model.requests = by_prompt(scripts), []

    def requests(self, words):
        return [request for request in self.model.requests if words in request.texts("user")[0]]

    def ask(self, method, route, body=None, query=""):
        """(status, JSON) from a route under /v1/agents, as a script with this user's environment."""
        variables = "\0".join(f"{name}={value}" for name, value in self.machine.env.items()).encode().hex()
        route = f"/v1/agents{route}?session_id={self.session}&{query}"
        try:
            return self._api.ask(method, route, body, {"x-foreman-env": variables})
        except ConnectionError:  # The test has stopped or killed the daemon.
            self._api = self.machine.api()
            return self._api.ask(method, route, body, {"x-foreman-env": variables})

    def must(self, *request, **options):
        status, reply = self.ask(*request, **options)
        assert status == 200, reply
        return reply

    def spawn(self, task, **fields):
        return self.must("POST", "", {"parent": {"cwd": str(self.repo)}, "task": task, **fields})

    def wait(self, agent_id, **fields):
        return self.must("POST", f"/{agent_id}/wait", fields)

    def jobs(self, **batch):
        """The results of a batch."""
        started = self.must("POST", "/jobs", {"parent": {"cwd": str(self.repo)}, **batch})
        asked = {"agent_ids": [job["agent_id"] for job in started["jobs"]]}
        while not (progress := self.must("POST", "/jobs/progress", asked))["done"]:
            asked["revision"] = progress["revision"]
        return progress["results"]

    def run(self, *arguments, **options):
        return self.machine.run("foremand", "run", *arguments, cwd=self.repo, **options)

    def processes(self):
        return processes_in(self.repo)

    def linger(self, children=1):
        """Wait until this many children are inside LINGER."""
        until(lambda: self.processes().count("sleep") == 3 * children)

    def kill_daemon(self):
        pid = json.loads(self.machine.out("foremand", "start", "--json"))["pid"]
        os.kill(pid, 9)
