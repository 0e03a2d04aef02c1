"""The digest keeps a failure until that check passes on that branch."""

import pytest

from tests.support.live import PRICE, RUN, SWAPPED, WRONG, Live, published

ASKED = "Rework the total on a branch."


def failing(agent):
    attention = agent.api.get("/v1/digest?since=0")["attention"]
    return [each for each in attention if each["kind"] == "failing" and each["repository"] == str(agent.cwd)]


@pytest.fixture
def agent(shared):
    made = Live(shared, published(shared), ASKED).run("git checkout -qb work").put(PRICE, WRONG).run(RUN)
    made.then("Commit it all the same.", "test_total fails.").run("git commit -qam Rework")
    return made.then("Go on to the next thing.")


def test_it_is_named_by_the_prompt_that_asked_for_the_work(agent):
    assert [(each["job"], "test_total" in each["text"]) for each in failing(agent)] == [(ASKED, True)]


@pytest.mark.parametrize(
    ("first", "stays"),
    [("true", False), ("git checkout -q main", True), ("git checkout -q main; git branch -qD work", False)],
)
def test_only_a_pass_on_its_branch_or_the_end_of_the_branch_settles_it(agent, shared, first, stays):
    shared.out("bash", "-c", first, cwd=agent.cwd)
    agent.put(PRICE, SWAPPED).run(RUN).done()
    assert bool(failing(agent)) == stays


def test_a_branch_that_a_remote_has_is_not_gone(agent, shared):
    shared.out("bash", "-c", "git push -q origin work; git checkout -q main; git branch -qD work", cwd=agent.cwd)
    assert failing(agent)
