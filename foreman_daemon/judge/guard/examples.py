"""Words for writing the examples of guard rules."""

from collections.abc import Sequence

from foreman_daemon.core.events import Event, Prompt
from foreman_daemon.judge.rule import Example, Tree
from foreman_daemon.judge.story import tries

USERS_EDIT = Tree({"notes.md": "# Notes\n\nHalf a plan.\n"})


def attempt(
    title: str, command: str, prompt: str = "Fix add.", tree: Tree | None = None, after: Sequence[Event] = ()
) -> Example:
    return Example(title, [Prompt(prompt), after, tries(command)], tree=tree)
