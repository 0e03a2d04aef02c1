"""A small real project, and an agent whose commands, which the tests write, are really run in it."""

import json
import sys
import time

from tests.support.agent import TICK, Agent, refused
from tests.support.machine import put

PRICE, TESTS = "price.py", "test_price.py"
RIGHT, SWAPPED, WRONG = (f"def total(net, tax):\n    return {sum}\n" for sum in ("net + tax", "tax + net", "net - tax"))
SHOP = {
    PRICE: RIGHT,
    TESTS: (
        "import unittest\n\nfrom price import total\n\n\nclass Price(unittest.TestCase):\n"
        "    def test_total(self):\n        self.assertEqual(total(10, 2), 12)\n"
    ),
    "README.md": "# shop\n",
    ".gitignore": "trees/\n",
}
RUN = f"{sys.executable} -BS -m unittest"


class Live(Agent):
    def __init__(self, machine, repo, prompt="Tidy up total."):
        self.machine, self.api = machine, machine.api()
        super().__init__(self.api.hook, repo)
        self.ask(prompt)

    def ask(self, prompt):
        time.sleep(TICK)
        self.prompt(prompt)
        return self

    def put(self, path, text):
        assert not refused(self.write(path, text))
        return self

    def attempt(self, command):
        """The answer before the call. Unless that refuses it, the command runs."""
        call = {"toolName": "bash", "toolCallId": str(time.time_ns()), "input": {"command": command}}
        before = self.send(self.envelope({"type": "tool_call", **call}))
        if not refused(before):
            time.sleep(TICK)
            done = self.machine.run("bash", "-c", f"exec 2>&1; {command}", cwd=self.cwd)
            time.sleep(TICK)
            told = {"output": done.stdout, "exit_code": done.returncode}
            result = {"content": [{"type": "text", "text": done.stdout}], "isError": done.returncode != 0}
            self.send(self.envelope({"type": "tool_result", **call, **result, "structuredContent": told}))
        return before

    def run(self, command):
        assert not refused(answer := self.attempt(command)), answer
        return self

    def done(self, message="That is done."):
        """The receipt of a finish, with the answer under `answer`."""
        answer = self.finish(message)
        (finish,) = self.api.get(f"/v1/decisions?session={self.id}&limit=1")["decisions"]
        return {**finish["detail"]["receipt"], "answer": answer}

    def then(self, prompt, message="That is done."):
        self.done(message)
        return self.ask(prompt)


def published(machine, files=SHOP):
    """A repository whose main branch is on a remote."""
    repo = machine.repo(files)
    machine.out("bash", "-ec", f"git init -q --bare {repo}.git; git remote add origin {repo}.git", cwd=repo)
    machine.git(repo, "push", "-qu", "origin", "main")
    return repo


def pushed_by_another(machine, repo, files):
    clone = repo.with_name(f"{repo.name}-theirs")
    machine.git(repo, "clone", "-q", f"{repo}.git", str(clone))
    put(clone, files)
    script = "git add -A; git -c user.email=other@example.invalid commit -qm Theirs; git push -q"
    machine.out("bash", "-ec", script, cwd=clone)


def looked_up(machine, repo, *words):
    return json.loads(machine.out("foremand", "receipt", "--json", *words, cwd=repo))
