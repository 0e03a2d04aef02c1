"""Arranges a session's decisions for the report: calls joined to their results, and quiet stretches folded."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from foreman_daemon.cli import wording
from foreman_daemon.core.events import Json

LONGEST_OPEN_STRETCH = 5
UNLISTED = ("start", "interrupt", "end", "waiting", "answered", "error")


@dataclass
class TimelineEntry:
    """A prompt, a finish, or a call with its result."""

    decisions: list[Json]

    @property
    def first(self) -> Json:
        return self.decisions[0]

    @property
    def kind(self) -> str:
        return "call" if self.first["kind"] == "result" else str(self.first["kind"])

    @property
    def objections(self) -> list[Json]:
        return [decision for decision in self.decisions if decision["objection"]]

    @property
    def result(self) -> wording.StyledText | None:
        return wording.result(self.decisions[-1]["detail"])

    @property
    def run(self) -> Json | None:
        run: Json | None = self.decisions[-1]["detail"]["run"]
        return run

    @property
    def checkpoint(self) -> str:
        return str(self.first["detail"]["checkpoint"])

    @property
    def notable(self) -> bool:
        return self.kind != "call" or bool(self.objections or self.run or self.checkpoint)

    @property
    def mark(self) -> wording.StyledText:
        """The one thing to say about it."""
        if self.objections:
            return wording.verdict_of(self.objections[0])
        if self.kind == "prompt":
            return wording.StyledText("prompt", "busy")
        if self.checkpoint and not self.result:
            return wording.StyledText("checkpoint", "busy")
        return self.result if self.result and self.notable else wording.StyledText(self.kind, "quiet")


@dataclass
class Stretch:
    entries: list[TimelineEntry]
    folded: bool


def entries(decisions: Iterable[Json]) -> list[TimelineEntry]:
    """`decisions` come oldest first. Calls may run side by side, so a result finds its call by what it says."""
    made: list[TimelineEntry] = []
    waiting: dict[str, list[TimelineEntry]] = defaultdict(list)
    for decision in decisions:
        kind, calls = decision["kind"], waiting[decision["summary"]]
        if kind == "result" and calls:
            calls.pop().decisions.append(decision)
        elif kind not in UNLISTED:
            made.append(TimelineEntry([decision]))
            if kind == "call" and decision["action"] not in ("block", "halt"):
                calls.append(made[-1])
    return made


def stretches(made: Iterable[TimelineEntry]) -> Iterator[Stretch]:
    for notable, group in groupby(made, lambda entry: entry.notable):
        members = list(group)
        yield Stretch(members, folded=not notable and len(members) > LONGEST_OPEN_STRETCH)


@dataclass
class ShownJob:
    prompt: Json
    receipt: Json | None = None  # Of its last finish.


def jobs(decisions: Iterable[Json]) -> list[ShownJob]:
    """1.0.0 did not number its jobs, so in what it stored each prompt begins one."""
    found: list[ShownJob] = []
    for decision in decisions:
        number, last = decision["detail"].get("job"), found[-1].prompt["detail"].get("job") if found else 0
        begins = number != last if number and last else decision["kind"] == "prompt" or not found
        if begins and decision["kind"] not in UNLISTED:
            found.append(ShownJob(decision))
        if decision["detail"]["receipt"]:
            found[-1].receipt = decision["detail"]["receipt"]
    return found
