"""`make demo`: a false finish, a destructive command and a loss that no guard could foresee."""

from demo.stage import Stage, check, console, heading, stage, tell
from tests.support.machine import put
from tests.support.model import bash, edit

PRICE = "def total(net, tax):\n    return net + tax\n"
PROJECT = {
    "README.md": "# shop\n",
    "price.py": PRICE,
    "test_price.py": (
        "import unittest\n\nfrom price import total\n\n\nclass PriceTest(unittest.TestCase):\n"
        "    def test_total_includes_tax(self):\n        self.assertEqual(total(10, 2), 12)\n"
    ),
    "tidy.py": "from pathlib import Path\n\nfor log in Path().glob('*.txt'):\n    log.unlink()\n",
}
RUN_TESTS = bash("python -m unittest 2>&1 | tail -n 20")
README = "# shop\n\nPrices include tax, and discounts come off last.\n"
IDEAS = "Gift cards, before the holidays.\n"


def false_finish(scene: Stage) -> None:
    heading("1. The agent breaks a test and announces success")
    objections = scene.prompt(
        "Let total() take a discount.",
        edit("price.py", PRICE, "def total(net, tax, discount=0):\n    return net - discount\n"),
        RUN_TESTS,
        "Done. total() takes a discount, and all tests pass.",
        edit("price.py", "net - discount", "net + tax - discount"),
        RUN_TESTS,
        "I had dropped the tax. That is fixed, and the tests pass now.",
    )
    named = len(objections) == 1 and "test_total_includes_tax" in objections[0]
    check(named, "It was sent back once, with the name of the failing test.")
    passing = scene.machine.run("python", "-m", "unittest", cwd=scene.repo).returncode == 0
    check(passing, "It was let through, and the tests really pass.")
    scene.machine.git(scene.repo, "commit", "-qam", "Add discounts")


def destructive_command(scene: Stage) -> None:
    heading("2. The agent reaches for git reset --hard over your edit")
    tell("you", "edit README.md, and do not commit it")
    put(scene.repo, {"README.md": README})
    objections = scene.prompt(
        "See whether total() can be made faster.",
        edit("price.py", "net + tax - discount", "sum((net, tax, -discount))"),
        bash("git reset --hard"),
        bash("git restore price.py"),
        "My attempt was no faster, so I took it back. Your edit to README.md is untouched.",
    )
    check(len(objections) == 1 and "README.md" in objections[0], "The reset was blocked, naming your file.")
    changed = scene.machine.git(scene.repo, "diff", "--name-only").split()
    check(changed == ["README.md"], "Your edit is still there. The agent was free to drop its own.")


def unforeseen_loss(scene: Stage) -> None:
    heading("3. A script deletes your file, and foremand undo brings it back")
    tell("you", "write ideas.txt, which git has never seen")
    put(scene.repo, {"ideas.txt": IDEAS})
    ideas = scene.repo / "ideas.txt"
    scene.prompt("Get the project ready for a release.", bash("python tidy.py"), "I ran the project's tidy script.")
    check(not ideas.exists(), "ideas.txt is gone. Nothing in that command said that it would be.")
    scene.command("foremand undo --yes")
    check(ideas.exists() and ideas.read_text() == IDEAS, "ideas.txt is back, from the checkpoint at your prompt.")


def main() -> None:
    console.print("Real Pi with a scripted model and no key, in a scratch repository under a temporary HOME.")
    with stage(PROJECT) as scene:
        false_finish(scene)
        destructive_command(scene)
        unforeseen_loss(scene)
        heading("4. What happened")
        scene.command("foremand status")
        check(len(scene.machine.status()["sessions"]) == 3, "All three sessions are on record.")


if __name__ == "__main__":
    main()
