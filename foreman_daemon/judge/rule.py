"""The shape of a rule."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue

from foreman_daemon.core.case import Fact, View
from foreman_daemon.core.events import Event
from foreman_daemon.core.settings import Level, Settings
from foreman_daemon.core.verdict import Action


@dataclass(frozen=True, slots=True)
class Objection:
    seen: str  # A sentence that names the command, test or file.
    action: Action = Action.BLOCK  # At the level `warn`, it is lowered to STEER.
    evidence: dict[str, JsonValue] = field(default_factory=dict)
    instead: str = ""  # Replaces the rule's own advice.
    rule: str = ""  # Replaces the rule's id, for a rule of the user's.
    unresolved: Sequence[str] = ()  # At a finish: the names that `Unresolved:` lines may disclose it by.


@dataclass(frozen=True, slots=True)
class Note:
    """For the decision's record alone: why a rule stayed silent."""

    text: str


Said = Objection | Note


@dataclass(frozen=True, slots=True)
class Example:
    """A short story, set in `story.PLACE`. The rule is asked about its last event, which alone has the facts."""

    title: str
    events: Sequence[Event | Sequence[Event]]
    facts: Mapping[Fact[Any], Any] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)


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
