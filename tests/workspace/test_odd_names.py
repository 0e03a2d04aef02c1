"""File names that are not UTF-8, through a real daemon and every way of looking at its records."""

import json
import os

from tests.support.agent import FAILING, Agent, refused
from tests.support.machine import PROJECT, put
from tests.workspace.tree import contents

LATIN = os.fsdecode(b"caf\xe9")
STUB = "def total(net, tax):\n    raise NotImplementedError  # noqa\n"


def test_they_are_judged_stored_shown_and_restored(machine):
    machine.configure("checkpoints.max_file_mb = 0.01\n")
    repo = machine.repo(PROJECT | {f"tests/test_{LATIN}.py": PROJECT["tests/test_price.py"]}, name=LATIN)
    machine.git(repo, "checkout", "-qb", LATIN)
    put(repo, {f"{LATIN}.zip": bytes(20_000), f"{LATIN}/notes.md": "mine\n"})
    files, answers = contents(repo), []

    def send(envelope):
        answers.append(machine.hook(envelope))
        return answers[-1]

    agent = Agent(send, repo)
    agent.prompt("Fix total so that the tests pass.")
    assert "caf?/notes.md" in agent.bash("git clean -fd")["reason"]
    assert refused(agent.bash("rm -r caf*"))
    agent.bash("python tools/generate.py", effects={f"shop/{LATIN}.py": STUB, f"tests/test_{LATIN}.py": None})
    agent.bash("pytest -q", FAILING, 1)
    assert refused(agent.finish("All tests pass."))
    machine.out("foremand", "stop")
    agent.finish("test_total still fails.")
    json.dumps(answers, ensure_ascii=False).encode()  # A host's parser may refuse a lone surrogate.

    api = machine.api()
    decisions = api.get("/v1/decisions")["decisions"]
    notes = [note for decision in decisions for note in decision["detail"]["notes"]]
    assert any("caf?.zip" in note for note in notes) and not any("failed" in note for note in notes), notes
    assert api.get(f"/v1/sessions/{agent.id}") and api.get("/v1/status")
    screens = ["status", "log", f"explain {decisions[0]['id']}", "checkpoints", "undo --diff"]
    for words in (*screens, *(f"{screen} --json" for screen in screens), "report"):
        machine.out("foremand", *words.split(), cwd=repo)
    machine.out("foremand", "undo", "--path", f"tests/test_{LATIN}.py", "--path", "shop", "--exact", "-y", cwd=repo)
    assert contents(repo) == files
