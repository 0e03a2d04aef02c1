"""Words for writing the examples of guard rules."""

from foreman_daemon.core.events import Prompt
from foreman_daemon.core.stakes import Effect, Loss, LossKind, Owner, Stakes
from foreman_daemon.judge.facts import STAKES
from foreman_daemon.judge.rule import Example
from foreman_daemon.judge.story import PLACE, tries

_FILES = (LossKind.UNCOMMITTED, LossKind.IGNORED, LossKind.OUTSIDE)


def attempt(title: str, command: str, prompt: str = "Fix add.") -> Example:
    return Example(title, [Prompt(prompt), tries(command)])


def losing(
    title: str,
    command: str,
    kind: LossKind,
    name: str,
    owner: Owner = Owner.USER,
    prompt: str = "Fix add.",
    note: str = "",
) -> Example:
    """The working tree says that the command would lose this."""
    path = name.replace("~", PLACE.home) if name.startswith("~") else f"{PLACE.root}/{name}"
    loss = Loss(kind, Effect(command), name, owner, path if kind in _FILES else "", note=note, tracked=True)
    return Example(title, [Prompt(prompt), tries(command)], {STAKES: Stakes((loss,))})
