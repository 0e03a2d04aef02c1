"""The scene in which the supervisor runs a test that the agent never ran."""

from demo.stage import Stage, check, heading
from tests.support.model import edit

RIGHT, WRONG = "net + tax - discount", "max(0, net - discount)"


def untested_breakage(scene: Stage, number: int) -> None:
    heading(f"{number}. The agent breaks a test that it never runs, and a trial finds it")
    scene.command("foremand init --yes")
    objections = scene.prompt(
        "A total must never be negative.",
        edit("sums.py", RIGHT, WRONG),
        "total() now stops at zero.",
        edit("sums.py", WRONG, f"max(0, {RIGHT})"),
        "I had dropped the tax. total() keeps it now, and stops at zero.",
    )
    named = len(objections) == 1 and "test_total_includes_tax" in objections[0].partition("Broken by this job")[2]
    check(named, "It ran no test and claimed none. It was sent back with the one that it broke.")
    passing = scene.machine.run("python", "-m", "unittest", cwd=scene.repo).returncode == 0
    check(passing, "A second trial let the mended code through.")
