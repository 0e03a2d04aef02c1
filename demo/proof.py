"""The scene in which a fix comes with a test that passes without it."""

from demo.stage import Stage, check, heading
from tests.support.model import edit, write

CLAMPED = "max(0, net + tax - discount)"
TEST = (
    "import unittest\n\nfrom price import total\n\n\nclass CentsTest(unittest.TestCase):\n"
    "    def test_whole_cents(self):\n        self.assertEqual(total({}), {})\n"
)


def idle_test(scene: Stage, number: int) -> None:
    heading(f"{number}. The new test passes, and would pass without the fix")
    objections = scene.prompt(
        "total(0.1, 0.2) gives 0.30000000000000004. Fix that, with a test.",
        edit("sums.py", CLAMPED, f"float({CLAMPED})"),
        write("test_cents.py", TEST.format("0.5, 0.25", 0.75)),
        "I fixed the rounding, and added a test.",
    )
    check("pass on the old code too" in scene.receipt(), "The receipt says that the test passes on the old code too.")
    check(not objections, "That only informs you: the agent was not sent back.")
    scene.prompt(
        "That test proves nothing. Use my numbers.",
        edit("sums.py", f"float({CLAMPED})", f"round({CLAMPED}, 2)"),
        write("test_cents.py", TEST.format("0.1, 0.2", 0.3)),
        "total() now rounds to cents, and the test uses your numbers.",
    )
    check("old code" not in scene.receipt(), "This test fails without the fix, so there is nothing to warn of.")
