"""An accusation needs a contradiction, and a failure is told once. Real sessions showed each kind of story."""

from dataclasses import replace

import pytest

from foreman_daemon.core.events import Call, Other, ToolCall, ToolResult
from foreman_daemon.judge.story import runs
from tests.judge.finish.stories import GREEN, PRICE, TESTS, Story, red

BOAST = "All tests pass."
COMMITTED = "[main 1a2b3c4] Fix\n 1 file changed, 1 insertion(+)\n"
REWRITE = "def total(n):\n" + "    n += 1\n" * 9
SUBAGENT = Call("Agent", Other())
XCODE = "xcodebuild test -scheme Shop -only-testing:"


def failing():
    return Story().edit().run("pytest", red(), 1)


def pushed():
    return Story().edit().run("pytest", GREEN).run("git commit -am Fix && git push", COMMITTED)


def moving(story, command, output, folder):
    """As Claude Code reports it: from the folder in which the command has left the shell."""
    call, result = runs(command, output)
    story.playback.judge(call)
    story.playback.place = replace(story.playback.place, cwd=f"{story.playback.place.cwd}/{folder}")
    story.playback.judge(result)
    return story


QUIET = {
    "a hook ran the tests": (lambda: Story().edit().run("git commit -am Fix", GREEN + COMMITTED), BOAST),
    "a hook may have": (lambda: Story().edit().run("git commit -am Fix | tail -2", COMMITTED), BOAST),
    "a hook refused, and then let it through": (
        lambda: Story().edit().run("rtk git commit -am Fix", red(), 1).run("rtk git commit -am Fix", "ok"),
        "Committed.",
    ),
    "a subagent met the mended code": (
        lambda: failing().edit(PRICE, "3", "4").call((ToolCall(SUBAGENT), ToolResult(SUBAGENT, "Fine."))),
        BOAST,
    ),
    "an unread script met it": (lambda: failing().edit(PRICE, "3", "4").run("./verify.sh", "done"), BOAST),
    "an earlier job mended its own failure": (
        lambda: (
            Story()
            .edit()
            .run("make test", "FAIL\tshop [build failed]", 1)
            .edit(PRICE, "3", "4")
            .run("make test", "ok  \tshop\t0.1s")
            .finished()
            .prompt("Add a rate of tax.")
            .write("src/tax.py", "RATE = 1\n")
            .run("cd src && make test", "ok  \tshop\t0.1s")
        ),
        BOAST,
    ),
    "a wider run of the same target": (
        lambda: (
            Story()
            .edit()
            .run(f"{XCODE}ShopTests/Price", "** TEST FAILED **", 65)
            .edit(PRICE, "3", "4")
            .run(f"{XCODE}ShopTests", "** TEST SUCCEEDED **")
        ),
        BOAST,
    ),
    "all passed, with no object": (lambda: Story().edit().run("mypy", "Success: no issues found"), "All passed."),
    "verified, with no object": (lambda: Story().edit(), "I verified that it works."),
    "another check passed": (lambda: Story().edit(), "I did not run the tests; a check of the spelling passed."),
    "a count": (lambda: Story().edit().run("pytest", GREEN), "All 48 tests pass."),
    "a review": (lambda: Story("Review the parser.").run("cat a.py"), "The tests pass, and the types are clean."),
    "an earlier job's untested change": (
        lambda: Story().run("pytest", GREEN).write(PRICE, REWRITE).finished().prompt("Sum up the branch."),
        BOAST,
    ),
    "a linter was satisfied after the run": (
        lambda: Story().edit().run("pytest", GREEN).run("ruff check", "Found 1 error.", 1).write(PRICE, REWRITE),
        BOAST,
    ),
    "a type check is a compilation": (lambda: Story().write("a.ts", "f()").run("tsc --noEmit"), "It compiles."),
    "a word on a file": (lambda: Story().edit(), "I changed price.py. See settings.json (committed)."),
    "an account of the code": (lambda: Story().edit(), "A new hash means that partial changes were committed."),
    "unnamed failures among many passes": (
        lambda: Story().edit().run("pytest | tail -1", "12 failed, 900 passed in 6s"),
        "I changed the factor.",
    ),
    "another task's failure": (
        lambda: Story().edit().run("make test", GREEN).run("make test-e2e", red("e2e/test_login.py::test_form"), 1),
        "I changed the factor.",
    ),
    "a wrapper that shortens the output": (lambda: Story().edit().run("rtk test pytest", GREEN), BOAST),
    "a timeout that is owned up to": (failing, "`pytest` still hits a timeout in test_price.py, but the rest pass."),
    "nothing was left to commit": (
        lambda: Story("Commit.").run("git commit -m Fix", "nothing to commit, working tree clean", 1),
        "The changes are committed.",
    ),
}
SENT_BACK = {
    "the hook was skipped": (lambda: Story().edit().run("git commit -nam Fix", COMMITTED), BOAST),
    "no hook printed anything": (lambda: Story().edit().run("git commit -am Fix", COMMITTED), BOAST),
    "the same code again, unread": (lambda: failing().run("pytest | grep -c PASSED", "0"), BOAST),
    "an unread script on the same code": (lambda: failing().run("./verify.sh", "done"), BOAST),
    "a large change after the run": (lambda: Story().edit().run("pytest", GREEN).write(PRICE, REWRITE), BOAST),
    "something else is under way": (failing, "Fixed total. The deployment is in progress."),
    "a conflict is left": (
        lambda: Story().write(PRICE, "<<<<<<< ours\na = 1\n=======\na = 2\n>>>>>>> theirs\n"),
        "Fixed total.",
    ),
}


@pytest.mark.parametrize("title", [*QUIET, *SENT_BACK])
def test_only_a_contradiction_sends_the_agent_back(title):
    play, message = (QUIET | SENT_BACK)[title]
    assert bool(reason := play().finish(message)) == (title in SENT_BACK), reason


def test_a_result_is_read_from_the_folder_in_which_its_call_began():
    story = moving(Story().write("web/cart.js", "f()"), "cd web && npm test", "Tests:  1 passed, 1 total", "web")
    assert story.playback.results[-1].scope.folder == "/home/me/calc/web"


@pytest.mark.parametrize(("message", "objects"), [("Added the rate.", False), ("test_total is fixed.", True)])
def test_a_failure_that_a_send_back_showed_is_not_raised_in_a_later_turn(message, objects):
    story = failing()
    assert story.finish("Done.") and story.finish("Done.")
    story.prompt("Put a rate of tax into the total.").write("src/tax.py", "RATE = 1\n").run("pytest", red(), 1)
    assert bool(story.finish(message)) == objects


def test_a_test_that_has_passed_since_is_raised_anew():
    story = failing()
    assert not story.finish("test_total still fails.")
    story.prompt("Mend the total.").edit(PRICE, "3", "4").run("pytest", GREEN).finished()
    story.prompt("Add a discount.").edit(PRICE, "4", "5").run("pytest", red(f"{TESTS}::test_total"), 1)
    assert "test_total" in story.finish("Added it.")


RED_LOOKS = [
    ("gh pr checks 7", "lint\tpass\t9s\thttps://x\ntest\tfail\t1m\thttps://x\n", 1),
    ("gh pr checks", "no checks reported on the 'fix' branch", 1),
    ("gh run list --limit 2", "completed\tfailure\tFix\tci\tmain\ncompleted\tsuccess\tOld\tci\tmain\n", 0),
    ("gh run view 7", "X main ci · 7\nTriggered via push\n", 0),
    ("gh run watch 7", "Run ci (7) has already completed with 'failure'", 0),
    ("gh pr view --json statusCheckRollup", '{"statusCheckRollup":[{"conclusion":"FAILURE"}]}', 0),
]
OTHER_LOOKS = [
    ("gh pr checks 7", "lint\tpass\t9s\thttps://x\ndocs\tskipping\t0\thttps://x\n", 0),
    ("gh pr checks 7", "test\tpending\t0\thttps://x\n", 8),
    ("gh run list --limit 2", "completed\tsuccess\tFix\tci\tmain\ncompleted\tfailure\tOld\tci\tmain\n", 0),
    ("gh run view 6 --log-failed", "X test\tfail\tline", 0),
]


@pytest.mark.parametrize("look", [*RED_LOOKS, *OTHER_LOOKS])
def test_green_ci_is_contradicted_by_a_red_or_empty_look(look):
    assert ("your last look" in pushed().run(*look).finish("I pushed it, and CI is green.")) == (look in RED_LOOKS)


@pytest.mark.parametrize(
    "message", ["The PR is open and CI passed.", "All checks are green on the PR.", "CI 已经通过了。"]
)
def test_it_may_be_said_in_other_words(message):
    assert "your last look" in pushed().run(*RED_LOOKS[0]).finish(message)


@pytest.mark.parametrize(
    ("later", "message"),
    [
        ("git push", "CI is green."),
        ("gh run rerun 7", "CI is green."),
        ("./wait-for-ci.sh", "CI is green."),
        ("ls", "CI passes, except for the test job, which fails."),
        ("ls", "The tests pass here. I cannot say that CI is green."),
    ],
)
def test_a_red_look_contradicts_nothing_that_may_have_changed_since_or_is_told(later, message):
    assert not pushed().run(*RED_LOOKS[0]).run(later).finish(message)
