"""Judges a sequence of events with no daemon and no working tree: for examples, tests and `foremand replay`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from foreman_daemon.core.case import Case, Facts, Place
from foreman_daemon.core.events import Event, SessionKey
from foreman_daemon.core.session import Session
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.judge.engine import decide, examine, open_case
from foreman_daemon.judge.rule import Example
from foreman_daemon.judge.story import PLACE


@dataclass
class Playback:
    place: Place = PLACE
    settings: Settings = field(default_factory=Settings)
    now: float = 0  # Each event is one second after the last, unless it gives its time.
    session: Session = field(default_factory=lambda: Session(key=SessionKey("playback", "1"), cwd=""))

    def judge(self, event: Event, facts: Facts | None = None, at: float | None = None) -> tuple[Verdict, Case]:
        self.now = self.now + 1 if at is None else at
        case = Case(self.session, event, self.place, self.now, self.settings, {"HOME": self.place.home})
        case.facts = facts or case.facts
        open_case(case)
        return decide(case, examine(case)), case


def events_of(example: Example) -> list[Event]:
    return [event for step in example.events for event in (step if isinstance(step, Sequence) else [step])]


def play(example: Example) -> tuple[Verdict, Case]:
    """The verdict on the example's last event."""
    *earlier, last = events_of(example)
    playback = Playback(settings=example.settings)
    for event in earlier:
        playback.judge(event)
    return playback.judge(last, example.facts)
