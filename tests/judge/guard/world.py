"""A user's machine with the real supervisor in this process. An agent's commands are shown to it and never run."""

import shutil
import time
import uuid

from tests.support.agent import TICK, Agent
from tests.support.machine import put
from tests.support.office import Office

IGNORED = {".env": "REGION=south\n", "build/shop.o": "object\n", "data/orders.db": "rows\n", "node_modules/a/a.js": "1"}
HOME = {"Papers/thesis.txt": "Only copy.\n", "Papers/2020/tax.csv": "1,2\n", ".cache/uv/wheel": "x", ".zshrc": "x=1\n"}
EDIT = {"shop/stock.py": "def half_done(): ...\n"}
NEW = {"ideas.md": "A plan.\n"}
LONG_AGO = {"GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z", "GIT_COMMITTER_DATE": "2020-01-01T00:00:00Z"}


class World(Office):
    def __init__(self, machine, empty_database):
        super().__init__(machine, {}, empty_database)
        self.home, self.patient, self.crashes = machine.home, False, []
        put(self.repo, {".gitignore": "build/\n.env\n__pycache__/\ndata/\nnode_modules/\n", **IGNORED})
        self.git("commit", "-qam", "Ignore more")
        self.git("clone", "-q", "--bare", "--template=", ".", ".git/origin")
        self.git("remote", "add", "origin", ".git/origin")
        self.git("push", "-qu", "origin", "main")
        self._template = self.repo

    def new_repository(self):
        self.repo = shutil.copytree(self._template, self.home / "code" / uuid.uuid4().hex[:8])
        self.crashes.clear()
        self.user({}, home=HOME)

    def git(self, *arguments, cwd=None, **variables):
        return self.machine.out("git", *arguments, cwd=cwd or self.repo, env=LONG_AGO | variables)

    def user(self, files, home=None):
        """The user changes files, clearly outside any call."""
        time.sleep(TICK)
        put(self.repo, files)
        put(self.home, home or {})
        time.sleep(TICK)

    def commit(self, files, **variables):
        self.user(files)
        self.git("add", "-A")
        self.git("commit", "-qm", f"Change {', '.join(files)}", **variables)

    def send(self, envelope, **variables):
        answer = super().send(envelope, **variables)
        self.crashes += [
            note for note in self.detail.notes if "failed and was skipped" in note or note.startswith("Unknown, ")
        ]
        return answer

    def agent(self, prompt="Fix the total.", cwd=None):
        agent = Worker(self.send, cwd or self.repo)
        agent.prompt(prompt)
        return agent


class Worker(Agent):
    def event(self, kind, command, call_id, **fields):
        call = {"toolName": "bash", "toolCallId": call_id, "input": {"command": command}}
        answer = self.send(self.envelope({"type": kind, **call, **fields}))
        time.sleep(TICK)
        return answer

    def begin(self, command, call_id="call"):
        return self.event("tool_call", command, call_id)

    def end(self, command, call_id="call"):
        return self.event("tool_result", command, call_id, content=[], isError=False)

    def during(self, command, happens):
        """A call in which the test itself makes something happen."""
        assert self.begin(command) == {}
        happens()
        time.sleep(TICK)
        self.end(command)

    def refusal(self, command):
        """The reason for refusing the command, or "" for silence."""
        answer = self.bash(command)
        assert answer.get("action") in (None, "block"), answer
        return answer.get("reason", "")


def lines(text):
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]


def misjudged(world, refused="", silent="", naming="", prompt="Fix the total."):
    """The commands, one a line, that a fresh session gets wrong."""
    wrong = [each for each in lines(refused) if naming not in (said := world.agent(prompt).refusal(each)) or not said]
    return wrong + [(each, said) for each in lines(silent) if (said := world.agent(prompt).refusal(each))]
