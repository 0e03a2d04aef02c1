"""Judges a sequence of events with no daemon and no working tree: for examples, tests and `foremand replay`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from foreman_daemon.core.case import Case, Fact, Place
from foreman_daemon.core.events import Event, Prompt, SessionKey
from foreman_daemon.core.evidence import Result
from foreman_daemon.core.session import Session
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.judge import reducer
from foreman_daemon.judge.catalog import RULES
from foreman_daemon.judge.engine import decide, enabled, examine, open_case
from foreman_daemon.judge.finish.facts import EVIDENCE
from foreman_daemon.judge.finish.placing import evidence_by_edits
from foreman_daemon.judge.finish.required import weighs_the_work
from foreman_daemon.judge.rule import Example, Rule
from foreman_daemon.judge.story import PLACE

MOST_RESULTS = 60


@dataclass
class Playback:
    place: Place = PLACE
    settings: Settings = field(default_factory=Settings)
    now: float = 0  # Each event is one second after the last, unless it gives its time.
    session: Session = field(default_factory=lambda: Session(key=SessionKey("playback", "1"), cwd=""))
    rules: Sequence[Rule] = tuple(RULES.values())
    results: list[Result] = field(default_factory=list)  # In the place of the store.

    def judge(
        self, event: Event, facts: Mapping[Fact[Any], Any] | None = None, at: float | None = None
    ) -> tuple[Verdict, Case]:
        self.now = self.now + 1 if at is None else at
        case = Case(self.session, event, self.place, self.now, self.settings, {"HOME": self.place.home})
        case = open_case(case)
        if weighs_the_work(case):
            case.provide(EVIDENCE, evidence_by_edits(case, self.results[-MOST_RESULTS:]))
        for fact, value in (facts or {}).items():
            case.provide(fact, value)
        verdict = decide(case, examine(case, enabled(case, self.rules)))
        reducer.settle(case, verdict, self.now)
        self.results += (new.result for new in case.drafts.results)
        return verdict, case


def events_of(example: Example) -> list[Event]:
    return [event for step in example.events for event in (step if isinstance(step, Sequence) else [step])]


def play(example: Example) -> tuple[Verdict, Case]:
    """The verdict on the example's last event."""
    *earlier, last = events_of(example)
    playback = Playback(example.place, example.settings)
    for event in earlier:
        playback.judge(event, example.prompt_facts if isinstance(event, Prompt) else None)
    return playback.judge(last, example.facts)
