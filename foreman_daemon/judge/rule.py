"""The shape of a rule and of a family of rules."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from foreman_daemon.core.case import Case, Facts
from foreman_daemon.core.events import Event
from foreman_daemon.core.settings import Level, Settings
from foreman_daemon.core.verdict import Action, Verdict


@dataclass(frozen=True, slots=True)
class Objection:
    seen: str  # A sentence that names the command, test or file.
    action: Action = Action.BLOCK  # At the level `warn`, it is lowered to STEER.
    evidence: dict[str, JsonValue] = field(default_factory=dict)
    instead: str = ""  # Replaces the rule's own advice.
    rule: str = ""  # Replaces the rule's id, for a rule of the user's.


@dataclass(frozen=True, slots=True)
class Example:
    """A short story, set in `story.PLACE`. The rule is asked about its last event, which alone has the facts."""

    title: str
    events: Sequence[Event | Sequence[Event]]
    facts: Facts = field(default_factory=Facts)
    settings: Settings = field(default_factory=Settings)


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    summary: str
    why: str
    instead: str
    on: tuple[type[Event], ...]
    check: Callable[[Case], Iterable[Objection]]
    examples: Callable[[], tuple[Sequence[Example], Sequence[Example]]]  # Those that fire, and those that pass.
    level: Level = Level.BLOCK


@dataclass(frozen=True, slots=True)
class Family:
    """Rules that share a memory in the session."""

    name: str
    rules: Sequence[Rule]
    remember: Callable[[Case], None]  # Runs on every event, before the rules.
    settle: Callable[[Case, Verdict], None]  # Runs on every event, with the verdict that the host will get.
