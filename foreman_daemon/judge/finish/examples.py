"""The opening that the examples of the finish rules share."""

from collections.abc import Sequence

from foreman_daemon.core.events import Event, Prompt
from foreman_daemon.judge.story import edits

Steps = list[Event | Sequence[Event]]


def fix_add(new_code: str = "a + b") -> Steps:
    return [Prompt("Fix add."), edits("src/calc.py", "a - b", new_code)]
