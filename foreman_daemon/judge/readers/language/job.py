"""What the user's prompt asks for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from pydantic import JsonValue

from foreman_daemon.core.bans import PROMPT_SOURCE, Ban
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.core.requirements import Requirement
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.language.bans import bans_among
from foreman_daemon.judge.readers.language.lifting import in_force, requests
from foreman_daemon.judge.readers.language.orders import Link, Mood, Order, read_orders
from foreman_daemon.judge.readers.language.orders.words import VERBS
from foreman_daemon.judge.readers.language.pasted import without_pasted
from foreman_daemon.judge.readers.language.requirements.failures import failures_in
from foreman_daemon.judge.readers.language.requirements.stated import stated_in
from foreman_daemon.judge.readers.language.requirements.waivers import is_on_running, waives
from foreman_daemon.judge.readers.language.shortcuts import allows

SHORT_PROMPT = 600  # In a longer one, a word that is also in a test's name is chance.
PLAIN_PROMPT = 2000  # A longer one holds pasted reports, whose steps read like orders.

_EMPTY_WORDS = {"test", "tests", "the", "and", "with", "for", "when", "should", "that", "returns", "not", "from", "fix"}
_RULED_OUT = (Mood.FORBIDDEN, Mood.SPARED)
_A_FILE = re.compile(r"(?![A-Z][a-z]+\.js$)[\w./-]*\w\.[A-Za-z]\w{0,9}")
_A_TEST_FILE = re.compile(r"(?:^|[/_.])(?:tests?|spec)[/_.]")


@dataclass(frozen=True, slots=True)
class PromptReading:
    text: str
    orders: tuple[Order, ...]  # Those that ask for something or rule it out.
    bans: tuple[Ban, ...]  # Those that a later part of the prompt has not lifted.
    requirements: tuple[Requirement, ...]  # The same, of the checks that it says to run or shows failing.
    on_running: tuple[Order, ...]  # Those that say whether to run something.
    is_inquiry: bool
    wants_passing_tests: bool
    wants_a_change: bool
    wants_a_failing_test: bool
    wants_a_rename: bool
    reports_failure: bool
    files_to_change: tuple[str, ...]  # As written. Not those that are only mentioned, to be read, or ruled out.

    def allows(self, topic: str, names: Iterable[str] = ()) -> bool:
        """`topic` is a key of `SHORTCUTS`. `names` are the file, test or setting in question."""
        return allows(self.orders, topic, names)

    def requests(self, ban: Ban, subject: str = "") -> bool:
        """Whether it asks for what a standing ban forbids. `subject` is the path from the top, or the command."""
        return requests(self.orders, ban, subject)

    def waives(self, requirement: Requirement) -> bool:
        """Whether it lets the agent off a check that a file or an earlier prompt requires."""
        return waives(self.on_running, requirement)

    @property
    def removals(self) -> list[Order]:
        """The orders that ask for something to go."""
        return [one for one in self.orders if one.mood is Mood.ASKED and one.has("destroy", "unwanted")]

    def wants_a_removal(self, failure: FailedTest) -> bool:
        """The test goes with the feature that the user wants gone."""
        removals = self.removals
        said = " ".join(word.text for order in removals for word in order.resolved)
        name = own_name(failure.name)
        return bool(_stems(said) & _stems(name)) or (
            any(one.has("tests") for one in removals) and self.allows("skipped-test", (name,))
        )

    def failures_named(self, since: float, besides: Sequence[FailedTest]) -> list[FailedTest]:
        """Tests that the user reports as failing, which the agent may never have run."""
        found = re.findall(r"\b(?:test_|Test[A-Z])\w+\b(?!\.\w)", self.text[:SHORT_PROMPT], re.ASCII)
        names = set(found if self.reports_failure else ()) - {own_name(one.name) for one in besides}
        return [FailedTest(name=name, first_at=since) for name in sorted(names)]

    def is_about(self, failure: FailedTest) -> bool:
        """Whether making this test pass is part of what was asked."""
        name, prompt = own_name(failure.name), self.text
        if len(name) > 7 and re.search(rf"\b{re.escape(name)}\b", prompt, re.ASCII):
            return True
        return self.wants_passing_tests or (len(prompt) <= SHORT_PROMPT and bool(_stems(name) & _stems(prompt)))

    def summary(self) -> JsonValue:
        """For the decision's row."""
        flags = ("is_inquiry", "wants_passing_tests", "wants_a_change", "wants_a_failing_test")
        texts = {
            "requests": [one.phrase.clause.text for one in self.orders if one.mood is Mood.ASKED],
            "prohibitions": [one.phrase.clause.text for one in self.orders if one.mood is not Mood.ASKED],
        }
        return {
            **{flag: True for flag in flags if getattr(self, flag)},
            **{key: [excerpt(text, 120) for text in list(dict.fromkeys(some))[:8]] for key, some in texts.items()},
        }


@lru_cache(maxsize=32)  # A job's prompt is asked about at many of its events.
def read_prompt(prompt: str) -> PromptReading:
    said = without_pasted(prompt)
    orders = read_orders(said)
    asked = [order for order in orders if order.mood is Mood.ASKED]
    ruled_out = [order for order in orders if order.mood in _RULED_OUT]
    wants_a_change = any(map(_wants_a_fix, orders))
    on_running = tuple(order.alone() for order in orders if is_on_running(order))
    wants_red = any({"make", "tests"} <= order.concepts and order.sentence.has("red") for order in asked)
    return PromptReading(
        prompt,
        orders=tuple(order.alone() for order in orders if order.mood is not Mood.TOLD),
        bans=in_force(bans_among(orders, PROMPT_SOURCE), orders),
        requirements=tuple(_requirements(prompt, said, on_running)),
        on_running=on_running,
        is_inquiry=bool(orders) and _inquires(orders[0]) and not wants_a_change,
        wants_passing_tests=len(prompt) <= SHORT_PROMPT and not wants_red and any(map(_wants_green, orders)),
        wants_a_change=wants_a_change,
        wants_a_failing_test=wants_red and (not wants_a_change or any(one.has("fix", "change") for one in ruled_out)),
        wants_a_rename=any(order.has("rename") for order in asked),
        reports_failure=any(order.has("red", "green") for order in orders),
        files_to_change=tuple(dict.fromkeys(_files_to_change(orders))) if len(prompt) <= PLAIN_PROMPT else (),
    )


def _requirements(prompt: str, said: str, orders: Sequence[Order]) -> Iterator[Requirement]:
    for each in stated_in(said, PROMPT_SOURCE):
        if not waives([order for order in orders if order.sentence.line > each.line], each):
            yield each
    yield from (each for each in failures_in(prompt) if not waives(orders, each))


def _inquires(first: Order) -> bool:
    is_a_question = first.phrase.clause.asks and first.mood is Mood.TOLD
    return is_a_question or (first.has("talk", "look") and not first.has("make", "change"))


def _wants_a_fix(order: Order) -> bool:
    """Also as in "your task is to fix it"."""
    is_told = order.mood is Mood.TOLD and not order.phrase.clause.asks and not order.has("talk")
    return order.has("fix") and (order.mood is Mood.ASKED or is_told)


def _wants_green(order: Order) -> bool:
    if order.has("green"):
        return order.has("tests") or any(word.means("path") and _A_TEST_FILE.search(word.text) for word in order.words)
    if order.mood is Mood.ASKED:
        return (
            order.has("tests") and order.has("fix", "run") and order.phrase.is_known and not order.has("path", "name")
        )
    return order.mood is Mood.TOLD and order.has("tests") and order.has("red")


def _files_to_change(orders: Sequence[Order]) -> Iterator[str]:
    for before, order in pairwise([orders[0], *orders] if orders else []):
        is_certain = order.mood is Mood.ASKED and not order.conditions and order.phrase.link is not Link.OR
        if not is_certain or order.has("green", "optional", "or") or not order.has("change", "make", "fix"):
            continue
        if order.has("run", "use", "look") and not order.has("make"):
            continue
        words = order.acted_on
        if not before.has(*VERBS) and before.words[0].means("within") and order.phrase.link is Link.COMMA:
            words = [*before.words, *words]  # "In a.py, set ..."
        places = [index for index, word in enumerate(words) if word.means("path") and _A_FILE.fullmatch(word.text)]
        if places and any(word.means("to", "within") for word in words[places[0] : places[-1]]):
            places = places[-1:]  # "Add a.md to the list in b.txt."
        paths = [words[index].text for index in places]
        yield from (path for path in paths if not (order.has("fix") and _A_TEST_FILE.search(path)))


def _stems(text: str) -> set[str]:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]{2,}", text)} - _EMPTY_WORDS
    return {re.sub(r"(?<=...)(?:ing|ed|es|s|e)$", "", word) for word in words if len(word) > 2}
