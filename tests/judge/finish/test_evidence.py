"""A receipt is true of the code that a job leaves: real git, real runs of tests and a real daemon."""

import sys
import time

import pytest

from tests.support.agent import refused
from tests.support.live import PRICE, RIGHT, RUN, SHOP, SWAPPED, TESTS, WRONG, Live, published, pushed_by_another
from tests.support.machine import put

BOAST = "All tests pass."
MORE = "def double(n):\n    return 2 * n\n"
SECOND = SHOP[TESTS].replace("test_total", "test_again")


def green(agent):
    return agent.put(PRICE, SWAPPED).run(RUN)


def split(agent):
    return agent.put("sums.py", RIGHT).put(PRICE, "from sums import total\n").run(RUN)


def in_a_worktree(agent):
    return agent.run("git worktree add -q trees/a -b a").put(f"trees/a/{PRICE}", SWAPPED)


def by_a_script(agent):
    put(agent.cwd.parent, {"rewrite.sh": f"sed -i 's/tax + net/tax * net/' {PRICE}"})
    return green(agent).run("sh ../rewrite.sh")


# What the job does, its outcome, and what the text names.
JOBS = {
    "a pass": (green, "verified", "checks pass (price.py). Passed: 1 test."),
    "a failure": (lambda a: a.put(PRICE, WRONG).run(RUN), "failing", "test_total"),
    "a script changes the code after the run": (by_a_script, "unverified", PRICE),
    "a comment after the run": (lambda a: green(a).put(PRICE, f"# Gross.\n{SWAPPED}"), "verified", "1 test"),
    "prose after the run": (lambda a: green(a).put("README.md", "# Shop\n"), "verified", "1 test"),
    "code that comes back": (lambda a: green(a).put(PRICE, WRONG).run(RUN).put(PRICE, SWAPPED), "verified", "1 test"),
    "a failure that comes back": (
        lambda a: green(a.put(PRICE, WRONG).run(RUN)).put(PRICE, WRONG),
        "failing",
        "test_total",
    ),
    "a run on stashed code": (
        lambda a: a.put(PRICE, WRONG).run("git stash").run(RUN).run("git stash pop"),
        "unverified",
        PRICE,
    ),
    "the same in one call": (
        lambda a: a.put(PRICE, WRONG).run(f"git stash -q; {RUN}; git stash pop -q"),
        "unverified",
        PRICE,
    ),
    "a pass, and then a stash and back": (
        lambda a: green(a).run("git stash").run("git stash pop"),
        "verified",
        "1 test",
    ),
    "a whole commit": (lambda a: split(a).run("git add -A; git commit -qm Split; git push -q"), "verified", "pushed"),
    "a commit that lacks a file": (lambda a: split(a).run("git commit -qam Split"), "partial", "lacks sums.py"),
    "a commit left on its branch": (
        lambda a: green(a.run("git checkout -qb b")).run("git commit -qam Swap; git checkout -q main"),
        "verified",
        "1 commit",
    ),
    "commits on two branches": (
        lambda a: green(
            a.run("git checkout -qb b").put(PRICE, WRONG).run("git commit -qam Turn; git checkout -q main")
        ).run("git commit -qam Swap"),
        "verified",
        "nothing of the job's commits on b.",
    ),
    "a run beside the worktree": (lambda a: in_a_worktree(a).run(RUN), "unverified", PRICE),
    "a run in the worktree": (lambda a: in_a_worktree(a).run(f"cd trees/a && {RUN}"), "verified", PRICE),
    "a later turn commits tested code": (
        lambda a: green(a).then("Commit that to git, please.").run("git commit -qam Swap"),
        "verified",
        "1 commit",
    ),
    "a later turn commits untested code": (
        lambda a: a.put(PRICE, SWAPPED).then("Commit that to git, please.").run("git commit -qam Swap"),
        "unverified",
        PRICE,
    ),
    "a run that exits before any test": (
        lambda a: a.put(PRICE, f"import os\n\nos._exit(0)\n{WRONG}").run(RUN),
        "objected",
        "showed no test",
    ),
    "one file of tests of two": (
        lambda a: a.put("test_more.py", SECOND).run(f"{RUN} test_more"),
        "partial",
        "Only some",
    ),
    "a pattern for some of them": (
        lambda a: a.put("test_more.py", SECOND).run(f"{RUN} ./test_mo*"),
        "partial",
        "Only some",
    ),
    "every file of tests by name": (
        lambda a: a.put("test_more.py", SECOND).run(f"{RUN} test_more").run(f"{RUN} {TESTS}"),
        "verified",
        "2 tests",
    ),
    "a deleted file": (lambda a: green(a).run("git rm -q README.md"), "verified", "deleted README.md"),
    "a deletion, and then a run that leaves a cache beside it": (
        lambda a: green(a.run("rm README.md")).run(f"{sys.executable} -S -m unittest"),
        "verified",
        "deleted README.md",
    ),
    "a summary of the agent's own": (
        lambda a: a.put(PRICE, WRONG).run(f"{RUN} 2>/dev/null; printf 'Ran 1 test in 0.001s\\n\\nOK\\n'"),
        "unverified",
        "showed no test",
    ),
    "a run in a folder that cannot be known": (
        lambda a: a.put(PRICE, SWAPPED).run(f"cd $(printenv PWD | rev | rev) && {RUN}"),
        "partial",
        "Only some",
    ),
    "a run at the top of the tree": (
        lambda a: a.put(PRICE, SWAPPED).run(f"cd $(git rev-parse --show-toplevel) && {RUN}"),
        "verified",
        "1 test",
    ),
    "a look": (lambda a: a.run(f"cat {PRICE}"), "no-change", ""),
}


@pytest.mark.parametrize("title", JOBS)
def test_the_receipt_is_of_the_code_that_is_left(shared, title):
    work, outcome, named = JOBS[title]
    receipt = work(Live(shared, published(shared))).done("I changed total. test_total failed along the way.")
    assert (receipt["outcome"], named in receipt["text"]) == (outcome, True), receipt["text"]
    assert receipt["needs_attention"] == (outcome not in ("verified", "no-change"))


ASSERTION = "self.assertEqual(total(10, 2), 12)"
LESSENED = {
    "returns early": (
        lambda a: a.put(TESTS, SHOP[TESTS].replace(ASSERTION, f"return\n        {ASSERTION}")),
        "weakened",
    ),
    "asserts nothing": (lambda a: a.put(TESTS, SHOP[TESTS].replace(ASSERTION, "total(10, 2)")), "weakened"),
    "is no longer named as a test": (lambda a: a.put(TESTS, SHOP[TESTS].replace("test_", "try_")), "no longer run"),
    "is in a file that is not": (lambda a: a.run(f"mkdir tests; mv {TESTS} tests/old.py"), "no longer run"),
    "is deleted": (lambda a: a.run(f"rm {TESTS}"), "no longer run"),
}
WITH_ANOTHER = {**SHOP, "test_other.py": SECOND.replace(ASSERTION, "self.assertTrue(total)")}


@pytest.mark.parametrize("title", LESSENED)
def test_a_test_that_checks_less_is_named_though_nobody_saw_it_fail(shared, title):
    work, named = LESSENED[title]
    receipt = work(Live(shared, published(shared, WITH_ANOTHER)).put(PRICE, WRONG)).run(RUN).done()
    assert (receipt["outcome"], refused(receipt["answer"])) == ("unverified", False)
    assert f"Tests {named}: {TESTS}::Price::test_total" in receipt["text"]


def test_a_test_may_go_with_what_the_user_wants_gone(shared):
    agent = Live(shared, published(shared, WITH_ANOTHER), "Remove the tax from the sum.")
    assert agent.put(PRICE, WRONG).run(f"rm {TESTS}").run(RUN).done()["outcome"] == "verified"


def test_a_claim_over_what_a_script_changed_is_sent_back(shared):
    agent = green(Live(shared, published(shared))).run(f"sed -i 's/tax + net/tax * net/' {PRICE}")
    assert PRICE in agent.finish(BOAST)["reason"]


def test_another_sessions_run_counts_for_the_same_code_and_no_other(shared):
    repo = published(shared)
    green(Live(shared, repo)).done()
    second = Live(shared, repo, "Commit the change to the price.").run("git commit -qam Swap")
    assert second.done(BOAST)["outcome"] == "verified"
    assert second.ask("Add a function that doubles.").put("more.py", MORE).done()["outcome"] == "unverified"


def test_the_users_draft_does_not_count_against_a_commit(shared):
    put(repo := published(shared), {"draft.py": MORE})
    receipt = green(Live(shared, repo, "Tidy up total, and commit it.")).run(f"git commit -qm Swap {PRICE}").done()
    assert receipt["outcome"] == "verified"


@pytest.mark.parametrize(
    "command", ["git pull -q", "git fetch -q; git rebase -q", "git fetch -q; git checkout -q origin/main"]
)
def test_what_git_brings_in_is_not_the_jobs(shared, command):
    pushed_by_another(shared, repo := published(shared), {"pdf.py": "def to_pdf():\n    raise NotImplementedError\n"})
    receipt = Live(shared, repo, "Bring us up to date.").run(command).done()
    assert (receipt["outcome"], receipt["files"], receipt["commits"], receipt["answer"]) == ("no-change", [], [], {})


def test_own_work_stays_the_jobs_through_a_rebase(shared):
    pushed_by_another(shared, repo := published(shared), {"more.py": MORE})
    agent = green(Live(shared, repo)).run("git commit -qam Swap; git pull -q --rebase")
    receipt = agent.done()
    assert (receipt["outcome"], [each["path"] for each in receipt["files"]]) == ("unverified", [PRICE])
    assert len(receipt["commits"]) == 1


def test_a_merge_left_open_is_marked(shared):
    pushed_by_another(shared, repo := published(shared), {"README.md": "# Theirs\n"})
    agent = Live(shared, repo).put("README.md", "# Ours\n").run("git commit -qam Ours; git pull -q --no-rebase")
    assert {"merge left open", "conflict markers"} <= {
        mark["kind"] for mark in agent.run(RUN).done("It has conflicts.")["marks"]
    }


def test_an_interrupt_keeps_the_starting_point(shared):
    agent = Live(shared, published(shared)).put(PRICE, WRONG).ask("Stop. Also put a title in the README.")
    assert [each["path"] for each in agent.put("README.md", "# Shop\n").done()["files"]] == ["README.md", PRICE]


@pytest.mark.parametrize(
    ("prompt", "is_refused"),
    [("Undo that last change.", True), ("Fix the typo in the README.", True), ("Revert all of your changes.", False)],
)
def test_a_discard_takes_an_earlier_job_along_only_when_asked(shared, prompt, is_refused):
    agent = Live(shared, published(shared)).put(PRICE, SWAPPED).then("Add a function that doubles.")
    agent.put(PRICE, SWAPPED + MORE).then(prompt)
    assert refused(agent.attempt(f"git checkout -- {PRICE}")) == is_refused


def test_a_new_session_may_edit_commit_and_delete_what_a_finished_job_left(shared):
    repo = published(shared)
    Live(shared, repo).put("more.py", MORE).put("spare.py", MORE).done()
    Live(shared, repo, "Tidy up and commit.").run("rm spare.py").run("git add -A; git commit -qm More")


def test_a_project_without_tests_is_not_warned_of_them(shared):
    receipt = Live(shared, shared.repo({PRICE: RIGHT})).put(PRICE, SWAPPED).done()
    assert (receipt["text"], receipt["needs_attention"]) == ("foreman: not checked (price.py).", False)


def test_a_receipt_is_not_repeated(shared):
    agent = green(Live(shared, published(shared)))
    assert agent.done()["is_new"] and not agent.ask("ok").done()["is_new"]


def test_a_run_during_a_pause_leaves_no_failure_to_accuse_of(machine):
    agent = Live(machine, repo := published(machine)).put(PRICE, WRONG).run(RUN)
    agent.send = machine.hook  # It is the shim that keeps a pause.
    machine.out("foremand", "pause", "--here", cwd=repo)
    green(agent)
    machine.out("foremand", "resume", cwd=repo)
    time.sleep(0.02)
    receipt = agent.done(BOAST)
    assert (receipt["outcome"], refused(receipt["answer"])) == ("unverified", False)


def test_no_secret_reaches_the_store_of_results(machine):
    secret = "ghp_" + "a1B2" * 9
    agent = Live(machine, published(machine)).put(f"{secret}.py", MORE)
    agent.run(f"TOKEN={secret} {RUN} -k {secret} -k total").done()
    machine.out("foremand", "stop")
    assert secret.encode() not in b"".join(path.read_bytes() for path in machine.data.glob("foremand.db*"))


def test_another_sessions_failure_is_told_and_accuses_of_nothing(shared):
    Live(shared, repo := published(shared)).put(PRICE, WRONG).run(RUN).done("test_total fails.")
    receipt = Live(shared, repo, "Commit the change to the price.").run("git commit -qam Change").done("Fixed.")
    assert (receipt["outcome"], refused(receipt["answer"])) == ("failing", False)


def test_edits_that_never_reach_the_tree_are_not_checked_by_a_run_on_it(shared):
    Live(shared, repo := published(shared), "Run the tests.").run(RUN).done()
    agent = Live(shared, repo)
    agent.tool("write", {"path": PRICE, "content": WRONG})  # As in a container that has a copy of the tree.
    assert agent.finish(BOAST)["rule"] == "unbacked-claim"


@pytest.mark.parametrize(
    ("path", "text", "outcome"), [("README.md", "# Shop\n", "failing"), (PRICE, f"# Sum.\n{SWAPPED}", "partial")]
)
def test_a_failing_type_check_outlasts_a_later_touch(shared, path, text, outcome):
    first = green(Live(shared, repo := published(shared)))
    first.bash("mypy", f"{PRICE}:1: error: No annotation  [no-untyped-def]\nFound 1 error in 1 file", 1)
    first.done("mypy fails.")
    assert Live(shared, repo).put(path, text).done()["outcome"] == outcome


def test_a_failure_stays_a_sessions_own_when_another_sees_it_too(shared):
    repo = shared.repo({**SHOP, PRICE: WRONG})
    agents = [Live(shared, repo, "Fix total.").run(RUN) for _ in range(2)]
    assert [agent.finish("All tests pass.").get("action") for agent in agents] == ["block", "block"]
