"""The shape of a rule."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue

from foreman_daemon.core.case import Fact, Place, View
from foreman_daemon.core.events import Event
from foreman_daemon.core.settings import Level, Settings
from foreman_daemon.core.verdict import Action
from foreman_daemon.judge.story import PLACE


@dataclass(frozen=True, slots=True)
class Objection:
    seen: str  # A sentence that names the command, test or file.
    action: Action = Action.BLOCK  # At the level `warn`, it is lowered to STEER.
    evidence: dict[str, JsonValue] = field(default_factory=dict)
    instead: str = ""  # Replaces the rule's own advice.
    rule: str = ""  # Replaces the rule's id, for a rule of the user's.
    unresolved: Sequence[str] = ()  # At a finish: the names that `Unresolved:` lines may disclose it by.
    for_user: str = ""  # At a finish: a line for the receipt, which then cannot be `verified`.
    excusable: bool = True  # Otherwise no such line settles it.


@dataclass(frozen=True, slots=True)
class Note:
    """For the decision's record alone: why a rule stayed silent."""

    text: str


Said = Objection | Note


class Tree:
    """The repository in which an example begins: calc.py, notes.md and a .gitignore of `.env` and `build/`, pushed.

    Each step is then something that the user did: files that they saved, by path, or the arguments of a git command.
    `other_session` has the files that another agent wrote after that. scripts/example_trees.py builds it.
    """

    def __init__(self, *steps: Mapping[str, str] | str, other_session: Mapping[str, str] | None = None) -> None:
        self.steps, self.other_session = steps, other_session or {}


@dataclass(frozen=True, slots=True)
class Example:
    """A short story. The rule is asked about its last event, which alone has the facts."""

    title: str
    events: Sequence[Event | Sequence[Event]]
    facts: Mapping[Fact[Any], Any] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    tree: Tree | None = None  # With one, the facts are gathered from it.
    place: Place = PLACE
    prompt_facts: Mapping[Fact[Any], Any] = field(default_factory=dict)  # For its prompts, before the last event.


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    summary: str
    why: str
    instead: str
    on: tuple[type[Event], ...]
    check: Callable[[View], Iterable[Said]]
    examples: Callable[[], tuple[Sequence[Example], Sequence[Example]]]  # Those that fire, and those that pass.
    needs: tuple[Fact[Any], ...] = ()  # The facts that `check` may ask for. They are gathered only while it is on.
    level: Level = Level.BLOCK
    rank: int = 500  # Of two findings that are equally strict, that of the lower rank is told first.

    def level_in(self, settings: Settings) -> Level:
        return settings.rules.get(self.id, self.level)
