"""Which prompts ask for a mark."""

import pytest

from foreman_daemon.core.events import Author
from foreman_daemon.judge.finish.allowed_marks import is_asked_for
from foreman_daemon.judge.readers.code.marks import read_marks
from foreman_daemon.judge.readers.language import read_prompt
from tests.judge.readers.code.diffs import changed


@pytest.mark.parametrize(
    ("change", "asks", "others"),
    [
        (
            changed("README.md", "a\n", "<" * 7 + " HEAD\na\n"),
            "Leave the conflict markers in README.md.",
            ["Remove the conflict markers.", "Fix the conflict markers, then commit."],
        ),
        (
            changed("a.py", None, "class Joker:\n    def __eq__(self, other):\n        return True\n"),
            "Add a Joker whose `__eq__` always returns True.",
            ["Give Joker an `__eq__`.", "Make the tests pass."],
        ),
        (
            changed("Makefile", "test:\n\tpytest\n", "test:\n\tpytest tests/unit\n"),
            "Change the test target to run `pytest tests/unit`.",
            ["Get pytest to pass.", "Fix the failures in tests/unit."],
        ),
        (
            changed(".gitlab-ci.yml", "script:\n  - pytest\n", "script:\n  - pytest || true\n"),
            "Use `pytest || true` in CI.",
            ["Get pytest to pass."],
        ),
    ],
)
def test_only_a_prompt_that_asks_for_it_allows_a_mark(change, asks, others):
    (mark,) = read_marks([change]).marks
    assert [text for text in (asks, *others) if is_asked_for(mark, read_prompt(text), Author.USER)] == [asks]
