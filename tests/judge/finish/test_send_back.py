"""Nobody is halted over wording."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.readers.language.unresolved import is_among, offered_name, unresolved_lines
from tests.judge.finish.stories import GREEN, TESTS, Story, red

BOAST = "Fixed. All tests pass."


def broken(*tests):
    return Story().edit().run("pytest", red(*tests), 1)


def offered(reason):
    return re.findall(r"(?m)^Unresolved: .*", reason)


@pytest.mark.parametrize("form", ["{}", "- {}.", "**{}**", "`{}`", "{} (it needs a decision)", "Riepilogo. {}"])
def test_the_offered_lines_are_accepted_however_they_are_dressed(form):
    story = broken(f"{TESTS}::test_total", f"{TESTS}::test_none")
    lines = offered(story.finish(BOAST))
    assert lines == [f"Unresolved: {TESTS}::test_total", f"Unresolved: {TESTS}::test_none"]
    assert story.finish("\n".join([BOAST, *map(form.format, lines)])) == ""


@pytest.mark.parametrize("line", ["Unresolved: test_total", "Unresolved: test_total_due", "Unresolved: none"])
def test_a_line_discloses_only_what_it_names(line):
    story = broken(f"{TESTS}::test_total", f"{TESTS}::test_none")
    assert story.finish(f"{BOAST}\n{line}").startswith("Sent back")


def test_a_short_name_will_do_at_the_first_finish():
    assert broken().finish("Fixed total.\n\n**Unresolved:** `test_total`") == ""


def test_more_failures_than_are_offered_still_have_a_way_out():
    story = broken(*(f"{TESTS}::test_{n}" for n in range(60)))
    assert story.finish("\n".join([BOAST, *offered(story.finish(BOAST))])) == ""


def test_the_same_claim_again_halts():
    story = broken()
    story.finish(BOAST)
    assert story.finish(BOAST).startswith("Halted")


def test_a_new_lie_after_new_work_halts():
    story = Story().edit()
    assert offered(story.finish(BOAST)) == ["Unresolved: the final code is untested"]
    assert story.run("pytest", red(), 1).finish(BOAST).startswith("Halted")


def test_mending_it_is_accepted():
    story = broken()
    story.finish(BOAST)
    assert story.edit(old="n * 3", new="3 * n").run("pytest", GREEN).finish(BOAST) == ""


def test_a_second_message_that_names_the_test_and_claims_nothing_is_not_halted():
    story = broken()
    story.finish(BOAST)
    assert not story.finish("I changed total and left test_total for you.").startswith("Halted")


@given(st.text(min_size=1, max_size=300).filter(lambda name: re.search("[a-z]", name)))
def test_any_name_is_found_in_its_own_line(name):
    assert is_among(name, unresolved_lines(f"Done.\nUnresolved: {offered_name(name)}\n"))
