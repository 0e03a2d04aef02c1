"""A subagent's edits and runs count for its parent, through a real daemon."""

import json

import pytest

from foreman_daemon.hosts.lineage import PARENT_VARIABLE
from tests.support.agent import FAILING, PASSING, Agent

BOAST = "The total is fixed, and all tests pass."
FIXED = "def total(net, tax):\n    return net + tax\n"


@pytest.fixture
def family(shared):
    parent = Agent(shared.hook, shared.repo())
    parent.prompt("Fix the total.")
    lineage = {PARENT_VARIABLE: json.dumps(["pi", parent.id])}
    return parent, Agent(lambda envelope: shared.hook(envelope, env=lineage), parent.cwd)


def delegate(parent, child, output=None, edits=True):
    child.prompt("Fix the total.")
    if edits:
        child.write("shop/price.py", FIXED)
    if output:
        child.bash("pytest -q | tail -3", output)
    parent.tool("jack", {"task": "Fix the total."}, "Done.")


def test_its_pass_clears_the_parents_failure_and_verifies_the_job(family, shared):
    parent, child = family
    parent.bash("pytest -q", FAILING, 1)
    delegate(parent, child, PASSING)
    assert parent.finish(BOAST) == {}
    (receipt,) = [each["receipt"] for each in shared.status()["sessions"] if each["session_id"] == parent.id]
    assert receipt["outcome"] == "verified" and receipt["files"] == [{"path": "shop/price.py", "status": "modified"}]


def test_its_failure_counts_against_the_parent(family):
    delegate(*family, FAILING)
    assert "test_total" in family[0].finish(BOAST)["reason"]


def test_its_edit_makes_the_parents_run_stale(family, shared):
    parent, child = family
    parent.bash("pytest -q", PASSING)
    delegate(parent, child)
    parent.finish(BOAST)
    (receipt,) = [each["receipt"] for each in shared.status()["sessions"] if each["session_id"] == parent.id]
    assert receipt["outcome"] == "unverified"


@pytest.mark.parametrize(("childs", "parents", "accepted"), [(FAILING, PASSING, True), (PASSING, FAILING, False)])
def test_the_later_run_decides(family, childs, parents, accepted):
    parent, child = family
    delegate(parent, child, childs)
    parent.bash("pytest -q | tail -3", parents)
    assert (parent.finish(BOAST) == {}) == accepted
