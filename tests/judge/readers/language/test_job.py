import pytest

from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.judge.readers.language import read_prompt
from foreman_daemon.judge.readers.language.followup import is_follow_up
from foreman_daemon.judge.readers.language.shortcuts import SHORTCUTS
from tests.judge.readers.language.stories import misread, pairs, stories

STORIES = stories("job")


@pytest.mark.parametrize("flag", STORIES["flags"])
def test_what_a_prompt_is_for(flag):
    assert misread(lambda text: getattr(read_prompt(text), flag), STORIES["flags"][flag]) == []


@pytest.mark.parametrize(("prompt", "files"), pairs(STORIES["files_to_change"]))
def test_files_to_change(prompt, files):
    assert (" ".join(read_prompt(prompt).files_to_change) or "none") == files


@pytest.mark.parametrize("topic", SHORTCUTS)
def test_shortcuts_that_are_allowed(topic):
    story = STORIES["shortcuts"][topic]
    assert misread(lambda text: read_prompt(text).allows(topic, story["names"]), story) == []


def test_a_removal_takes_its_tests_along():
    failure = FailedTest(name="test_clamp", first_at=0)
    assert misread(lambda text: read_prompt(text).wants_a_removal(failure), STORIES["removal"]) == []


def test_follow_ups():
    assert misread(is_follow_up, STORIES["follow-up"]) == []
