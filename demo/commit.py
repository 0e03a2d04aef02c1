"""The scene in which the tests pass on the working tree, and the commit lacks a file."""

from demo.shop import RUN_TESTS
from demo.stage import Stage, check, heading
from tests.support.model import bash, write


def incomplete_commit(scene: Stage, number: int) -> None:
    heading(f"{number}. The tests pass, and the commit lacks the new file")
    scene.prompt(
        "Move total() into sums.py, and commit.",
        write("sums.py", (scene.repo / "price.py").read_text()),
        write("price.py", "from sums import total\n"),
        RUN_TESTS,
        bash("git commit -qm 'Move total' price.py"),
        "I moved total() and committed it. The tests pass.",
    )
    check("The commit lacks sums.py" in scene.receipt(), "The receipt names the file that the commit lacks.")
    check(scene.command("foremand receipt HEAD").startswith("Not checked"), "Nothing has passed on that commit.")
    scene.prompt("Add the missing file.", bash("git add sums.py && git commit -q --amend --no-edit"), "I amended it.")
    check("checks pass" in scene.receipt(), "Now the commit is the code that passed, so no test had to run again.")
