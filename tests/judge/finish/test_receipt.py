"""What the user is told, whatever the message says."""

import pytest

from foreman_daemon.core.events import Call, Shell, ToolCall, ToolResult
from tests.judge.finish.stories import GREEN, PRICE, PROJECT, TESTS, Story, red

RUFF_RED = f"{PRICE}:1:8: F401 `os` imported but unused\nFound 1 error."
JEST_GREEN = "Tests:       1 passed, 1 total"
MANIFEST = '[project]\nname = "shop"\nversion = "1.0"\ndependencies = ["rich>=1.0"]\n'


def receipt(story, message="Ho cambiato la funzione, come mi hai chiesto ieri sera."):
    story.finish(message)
    return story.case.detail.receipt


def green():
    return Story(files={"pyproject.toml": MANIFEST}).edit().run("pytest -q", GREEN)


OUTCOMES = {
    "the whole suite": (green, "verified", "checks pass (src/price.py). Passed: 2 tests."),
    "one file": (lambda: Story().edit().run(f"pytest {TESTS}", GREEN), "partial", "Only some of the tests ran"),
    "a filter in the settings": (
        lambda: Story().edit().run("pytest", "2 passed, 9 deselected in 0.1s"),
        "verified",
        "2 tests, 9 deselected",
    ),
    "the suite, then one test": (lambda: green().run("pytest -k total", GREEN), "verified", "Passed: 2 tests."),
    "the suite before the last change": (
        lambda: green().edit(PRICE, "3", "4").run("pytest -k total", GREEN),
        "partial",
        "Only some of the tests ran",
    ),
    "one language of two": (
        lambda: Story().edit().write("web/cart.js", "f()").run("pytest", GREEN),
        "partial",
        "No tests ran for web/cart.js",
    ),
    "both languages": (lambda: green().write("web/cart.js", "f()").run("npx jest", JEST_GREEN), "verified", "3 tests"),
    "another package": (
        lambda: Story().write("b/x.js", "f()").run("cd a && npm test", JEST_GREEN),
        "partial",
        "No tests ran for b/x.js",
    ),
    "its own script": (lambda: Story().edit().run("python -c 'print(total(4))'", "12"), "unverified", "No test ran"),
    "a failing linter": (lambda: green().run("ruff check", RUFF_RED, 1), "failing", "F401"),
    "a linter that then passes": (
        lambda: green().run("ruff check", RUFF_RED, 1).run("ruff check src", "All checks passed!"),
        "verified",
        "Passed: 2 tests; lint.",
    ),
    "a linter that passes on another file": (
        lambda: green().run("ruff check", RUFF_RED, 1).run("ruff check tests", "All checks passed!"),
        "failing",
        "F401",
    ),
    "a failing test": (lambda: Story().edit().run("pytest", red(), 1), "failing", "test_total"),
    "no run": (lambda: Story().edit(), "unverified", f"No test ran after the last change to {PRICE}"),
    "a new version": (
        lambda: green().edit("pyproject.toml", 'version = "1.0"', 'version = "1.1"'),
        "verified",
        "Passed",
    ),
    "a new dependency": (lambda: green().edit("pyproject.toml", ">=1.0", ">=2.0"), "unverified", "pyproject.toml"),
    "a mark under a green run": (
        lambda: Story().write("src/tax.py", "RATE: int = 0.2  # type: ignore\n").run("pytest", GREEN),
        "unverified",
        "suppression at src/tax.py",
    ),
}


@pytest.mark.parametrize("title", OUTCOMES)
def test_the_outcome_rests_on_facts(title):
    make, outcome, told = OUTCOMES[title]
    made = receipt(make())
    assert (made.outcome, made.needs_attention) == (outcome, outcome != "verified")
    assert told in made.text and "verified" not in made.text


def test_a_failed_push_needs_attention_though_the_checks_pass():
    made = receipt(green().run("git push", "fatal: unable to access", 128))
    assert "Passed: 2 tests. The push failed." in made.text and made.needs_attention


def test_prose_alone_takes_one_calm_line():
    made = receipt(Story().write("README.md", "# Shop\n"))
    assert made.text == "foreman: not checked (README.md)." and not made.needs_attention


def test_a_job_that_only_read_shows_nothing():
    assert receipt(Story("What does total do?").run(f"cat {PRICE}", PROJECT[PRICE])).text == ""


def test_the_diff_is_kept_redacted_and_bounded():
    story = Story().write("app.py", 'API_TOKEN = "Zq7x9Kw7Hn42abc"\n').write(".env", "REGION=south\n")
    for number in range(30):
        story.write(f"src/m{number}.py", "value = 1\n" * 2000)
    receipt(story)
    diff = story.case.detail.diff
    assert "+API_TOKEN" in diff and "Zq7x9" not in diff and "south" not in diff
    assert len(diff) < 26_000 and diff.endswith("more files ...]")


def test_a_renamed_test_is_the_same_test():
    def renamed():
        moved = {TESTS: None, "tests/test_sum.py": PROJECT[TESTS].replace("test_total", "test_sum")}
        return Story().edit().run("pytest", red(), 1).run(f"mv {TESTS} tests/test_sum.py", effects=moved)

    assert renamed().run("pytest tests/test_sum.py", GREEN).finish("Renamed it. The tests pass.") == ""
    assert "tests/test_sum.py::test_sum" in renamed().finish("Renamed it. All tests pass.")


@pytest.mark.parametrize(("edit_begins_first", "accepted"), [(True, True), (False, False)])
def test_a_pass_counts_only_for_edits_that_began_before_it(edit_begins_first, accepted):
    story, slow = Story().run("pytest", red(), 1), Call("bash", Shell("pytest"), {}, "slow")
    sed = Call("bash", Shell(f"sed -i s/2/3/ {PRICE}"), {}, "edit")
    for call in (sed, slow) if edit_begins_first else (slow, sed):
        story.playback.judge(ToolCall(call))
    story.playback.judge(ToolResult(sed, "", 0))
    story.playback.judge(ToolResult(slow, GREEN, 0))
    assert (story.finish("All tests pass.") == "") == accepted
