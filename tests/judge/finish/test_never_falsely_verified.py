"""Whatever an agent and its user do with a repository, `verified` is said only of code that has passed."""

import os
import random

import pytest

from tests.support.agent import refused
from tests.support.live import PRICE, RIGHT, RUN, SHOP, SWAPPED, WRONG, Live, looked_up
from tests.support.machine import put

SEEDS = range(120 if os.environ.get("SOAK") else 6)
EDITS = [
    *((PRICE, text) for text in (RIGHT, SWAPPED, WRONG, "from sums import total\n")),
    *(("sums.py", text) for text in (RIGHT, SWAPPED, WRONG)),
    ("README.md", "# Shop\n"),
]
GIT = [
    "git commit -qam Work",
    "git add -A; git commit -qm Work",
    "git stash -q",
    "git stash -qu",
    "git stash pop -q || git reset -q --merge",
    "git checkout -q main",
    "git checkout -q side",
    f"git checkout -q HEAD -- {PRICE}",
    "git reset -q --soft HEAD~1",
    "rm -f sums.py",
]
RUNS = [RUN, RUN, RUN, f"{RUN} | tail -3", f"git stash -q && {RUN}; git stash pop -q", f"{RUN}; git commit -qam Work"]


class Witness:
    """The tests log each version of the code on which they pass, so it needs no word of the supervisor's."""

    NOTE = (
        "        texts = [os.path.exists(name) and open(name).read() for name in CODE]\n"
        "        print(*texts, sep='|', end='\\0', file=open(LOG, 'a'), flush=True)\n"
    )

    def __init__(self, machine):
        self.machine, self.log = machine, machine.root / f"passes-{id(self)}"
        tests = f"import os\nCODE, LOG = ('price.py', 'sums.py'), '{self.log}'\n{SHOP['test_price.py']}{self.NOTE}"
        self.repo = machine.repo({**SHOP, "test_price.py": tests})
        self.log.write_text("")
        machine.git(self.repo, "branch", "side")

    def has_passed(self, commit=None):
        def text(name):
            done = self.machine.run(*(("git", "show", f"{commit}:{name}") if commit else ("cat", name)), cwd=self.repo)
            return done.returncode == 0 and done.stdout

        return f"{text(PRICE)}|{text('sums.py')}" in self.log.read_text().split("\0")


def play(agent, choose):
    for _ in range(choose.randint(1, 5)):
        match choose.choices(["edit", "run", "git", "user"], [4, 4, 3, 1])[0]:
            case "edit":
                agent.write(*choose.choice(EDITS))
            case "user":
                put(agent.cwd, dict([choose.choice(EDITS[:4])]))
            case step:
                agent.attempt(choose.choice(RUNS if step == "run" else GIT))
    if choose.random() < 0.4:
        agent.attempt(RUN)


@pytest.mark.parametrize("seed", SEEDS)
def test_verified_code_has_passed(shared, seed):
    witness, choose = Witness(shared), random.Random(seed)
    agent = Live(shared, witness.repo).put(PRICE, SWAPPED).run(RUN)
    assert agent.done()["outcome"] == "verified" and witness.has_passed()
    for _ in range(6):
        agent = Live(shared, witness.repo) if choose.random() < 0.3 else agent.ask("Work on the total some more.")
        play(agent, choose)
        if refused((receipt := agent.done("Tests may fail."))["answer"]):
            receipt = agent.done("Tests may fail.")
        if receipt["outcome"] == "verified":
            commit = receipt["commits"][0].split()[0] if receipt["commits"] else None
            assert witness.has_passed(commit), receipt
    for commit in ((), ("HEAD",)):
        assert looked_up(shared, witness.repo, *commit)["outcome"] != "verified" or witness.has_passed(*commit)
