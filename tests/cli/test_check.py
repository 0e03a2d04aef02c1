import asyncio
import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.cli.screens.review import as_markdown
from foreman_daemon.core.case import Place
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.supervisor.checking.review import BranchReview, review_branch
from tests.support.machine import PROJECT, put
from tests.support.trials import UNITTEST, adopt, command, unit_test

TEST = unit_test("total", "assert total(10, 2) == 12")
RIGHT, HARMLESS, WRONG = ({"shop/price.py": f"def total(a, b):\n    return {sum}\n"} for sum in ("a + b", "b + a", "a"))
OLD = {"tests/test_old.py": unit_test("long_ago", "assert total(1, 1) == 3")}
GATE = command(["grep", "-q", "+", "shop/price.py"], "gate")


def branch(machine, changes, settings="", base=None):
    repo = machine.repo(PROJECT | RIGHT | {"tests/test_price.py": TEST} | (base or {}))
    if settings:
        adopt(machine, repo, settings)
    machine.git(repo, "switch", "-qc", "work")
    put(repo, changes)
    machine.git(repo, "commit", "-qam", "Change it", "--allow-empty")
    return repo


def review(machine, repo, message="", base="main", trust=False):
    place = Place(str(repo), str(repo), str(machine.home), machine.layout.data_dir)
    return asyncio.run(review_branch(place, base, message, trust, machine.env, lambda _: None))


def test_a_broken_test_fails_the_branch_whatever_its_message_admits_and_no_daemon_starts(machine):
    repo = branch(machine, WRONG, command(UNITTEST), OLD)
    asked = ("foremand", "check", "--format", "markdown", "--message", "-")
    done = machine.run(*asked, cwd=repo / "shop", stdin="test_total fails.\nUnresolved: test_price.Case.test_total")
    assert done.returncode == 1 and "Broken by this branch: `test_price.Case.test_total`." in done.stdout
    assert "`shop/price.py` (modified)" in done.stdout and not os.path.exists(machine.layout.lock)
    put(repo, HARMLESS)
    assert json.loads(machine.out("foremand", "check", "--json", cwd=repo))["commands"][0]["excuse"] == "older"
    done = machine.run("foremand", "check", "--base", "nowhere", cwd=repo)
    assert done.returncode == 2 and "fetch it" in done.stderr


@pytest.mark.parametrize(
    ("message", "outcome"),
    [
        ("All 480 tests pass. ruff and mypy are clean. The build passes. Committed, pushed and deployed.", "clean"),
        ("I updated shop/price.py.", "clean"),
        ("I updated shop/stock.py.", "objections"),
        ("I created shop/tax.py.", "objections"),
    ],
)
def test_only_the_diff_or_a_trial_can_contradict_a_claim(shared, message, outcome):
    assert review(shared, branch(shared, HARMLESS), message).outcome == outcome


def test_a_claim_counts_only_where_a_reader_sees_it(shared):
    repo, claim = branch(shared, HARMLESS), "I updated shop/stock.py."
    texts = (claim, f"<!--\n{claim}\n-->")
    assert [shared.run("foremand", "check", "--message", "-", cwd=repo, stdin=t).returncode for t in texts] == [1, 0]


def test_an_older_failure_contradicts_a_claim_that_covers_it(shared):
    repo = branch(shared, HARMLESS, command(UNITTEST), OLD)
    assert "as it did before" in review(shared, repo, "All tests pass.").objections[0].seen


@pytest.mark.parametrize(
    ("test", "done"),
    [
        (TEST.replace("    def", "    @unittest.skip('later')\n    def"), "skipped"),
        (TEST.replace("== 12", "is not None"), "weakened"),
        (None, "deleted"),
    ],
)
def test_an_altered_test_is_objected_to_unless_the_message_tells(shared, test, done):
    repo = branch(shared, WRONG | {"tests/test_price.py": test})
    [objection] = review(shared, repo).objections
    assert objection.seen == f"tests/test_price.py::Case::test_total: the diff {done} it."
    assert review(shared, repo, "Unresolved: tests/test_price.py::Case::test_total").outcome == "clean"


def test_a_test_that_goes_with_its_subject_and_a_suppression_are_only_pointed_out(shared):
    repo = branch(shared, {"tests/test_price.py": None, "shop/price.py": "import os  # noqa\n"})
    found = review(shared, repo)
    assert found.outcome == "clean" and re.search("deleted it.*suppression at shop/price.py:1", " ".join(found.notes))


def test_a_stub_is_objected_to(shared):
    repo = branch(shared, {"shop/stock.py": "def left(have, sold):\n    raise NotImplementedError('TODO')\n"})
    assert "shop/stock.py:" in review(shared, repo).objections[0].seen


@pytest.mark.parametrize("settings", [command(["true"], "gate"), None])
def test_a_branch_cannot_weaken_its_own_gate(shared, settings):
    repo = branch(shared, WRONG | {".foreman.toml": settings}, GATE)
    assert review(shared, repo, trust=True).outcome == "objections"
    with pytest.raises(ForemanError, match="pass --trust"):
        review(shared, repo)


def test_it_never_passes_by_running_nothing(shared):
    with pytest.raises(ForemanError, match=r"main has no \.foreman\.toml"):
        review(shared, branch(shared, WRONG), trust=True)
    repo = branch(shared, WRONG, command(["no-such-runner"]))
    assert review(shared, repo).outcome == "unjudged"
    shared.git(repo, "clone", "-q", "--depth=1", f"file://{repo}", shallow := repo.with_name(f"{repo.name}-shallow"))
    with pytest.raises(ForemanError, match="--unshallow"):
        review(shared, shallow)


@given(st.text("`<>[]()@#*_!&\\ ab.:/\n", max_size=30))
def test_other_peoples_text_stays_text_in_markdown(text):
    empty = {name: [] for name in ("files", "objections", "commands", "claims")}
    line = as_markdown(BranchReview(outcome="clean", base="main", base_commit="", notes=[text], **empty)).split("\n")[4]
    assert "``" not in line and not re.search(r"[<>\[\]@#*_&\\`]", re.sub("`[^`]+`", "", line))


def test_a_named_commit_is_judged_only_by_its_own_code(shared):
    repo = branch(shared, HARMLESS)
    place = Place(str(repo), str(repo), str(shared.home), shared.layout.data_dir)

    def outcome(commit):
        return asyncio.run(review_branch(place, "main", "", False, shared.env, lambda _: None, commit)).outcome

    put(repo, {"notes.md": "A draft.\n"})
    assert outcome("work") == "clean"
    put(repo, {"shop/tax.py": "RATE = 2\n"})
    for commit, cause in {"work": "in shop/tax.py", "main": "not what is checked out", "": "no commit"}.items():
        with pytest.raises(ForemanError, match=cause):
            outcome(commit)
