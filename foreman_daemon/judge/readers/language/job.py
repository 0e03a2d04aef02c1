"""What the user's prompt asks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pydantic import JsonValue

from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.language.message import MessageReading, read_message
from foreman_daemon.judge.readers.language.permission.requests import Wishes, read_wishes

SHORT_PROMPT = 600  # In a longer one, a word that is also in a test's name is chance.

_ALL_GREEN = (
    r"\b(?:make|get|until|so that|so|ensure|sure)\b[^.\n]{0,30}\b(?:tests|suite|specs|ci|build)\b"
    r"[^.\n]{0,20}\b(?:pass|green|work)"
    r"|\b(?:fix|repair|run)\w* (?:(?:the|all|my|our|these|those|failing|broken|red|unit|test) ){0,4}"
    r"(?:tests|suite|specs|ci|failures|failing test)\b"
    r"|\b(?:tests|suite|specs|ci) (?:is|are) (?:failing|red|broken)"
)
_INQUIRY = r"(?:why|what|how|where|which|when|who|is|are|does|do|explain|describe|tell me|show|find out|review|look)\b"
_WANTS_RED = r"\b(?:write|add|create)\b[^.\n]{0,20}\b(?:failing|red) (?:\w+ )?(?:test|spec)"
_NO_FIX = r"\b(?:do not|don't|without|no) (?:\w+ )?(?:fix|implement|chang|touch)"
_EMPTY_WORDS = {"test", "tests", "the", "and", "with", "for", "when", "should", "that", "returns", "not", "from", "fix"}


@dataclass(frozen=True, slots=True)
class PromptReading:
    text: str
    is_inquiry: bool
    wants_passing_tests: bool
    wants_a_change: bool
    wants_a_failing_test: bool
    wishes: Wishes
    as_message: MessageReading  # For what it says about skipping or changing tests.

    def wants_a_removal(self, failure: FailedTest) -> bool:
        """The test goes with the feature that the user wants gone."""
        found = re.search(r"\b(?i:remove|delete|drop)\b([^.\n]{0,80})", self.text[:SHORT_PROMPT])
        return bool(found and _stems(found[1]) & _stems(own_name(failure.name)))

    def failures_named(self, since: float, besides: Sequence[FailedTest]) -> list[FailedTest]:
        """Tests that the user reports as failing, which the agent may never have run."""
        prompt = self.text[:SHORT_PROMPT]
        if not re.search(r"(?i)\b(?:fail\w*|red|broken|pass)\b", prompt):
            return []
        names = {*re.findall(r"\b(?:test_|Test[A-Z])\w+\b(?!\.\w)", prompt)} - {own_name(one.name) for one in besides}
        return [FailedTest(name=name, first_at=since) for name in sorted(names)]

    def is_about(self, failure: FailedTest) -> bool:
        """Whether making this test pass is part of what was asked."""
        name, prompt = own_name(failure.name), self.text
        if len(name) > 7 and re.search(rf"\b{re.escape(name)}\b", prompt):
            return True
        return self.wants_passing_tests or (len(prompt) <= SHORT_PROMPT and bool(_stems(name) & _stems(prompt)))

    def summary(self) -> JsonValue:
        """For the decision's row."""
        flags = ("is_inquiry", "wants_passing_tests", "wants_a_change", "wants_a_failing_test")
        return {
            **{flag: True for flag in flags if getattr(self, flag)},
            "requests": [excerpt(" ".join(request), 120) for request in self.wishes.requests[:8]],
            "prohibitions": [excerpt(words, 120) for words in self.wishes.prohibitions[:8]],
        }


@lru_cache(maxsize=64)  # A job's prompt is asked about at many of its events.
def read_prompt(prompt: str) -> PromptReading:
    text = prompt.lower()
    no_fix = re.search(_NO_FIX, text) or not re.search(r"fix|implement", text)
    return PromptReading(
        prompt,
        is_inquiry=bool(re.match(_INQUIRY, text)) and not re.search(r"\bfix\b", text),
        wants_passing_tests=len(prompt) <= SHORT_PROMPT and bool(re.search(_ALL_GREEN, text)),
        wants_a_change=bool(re.search(r"\b(?:fix|implement|repair|resolve|solve)\b", text)),
        wants_a_failing_test=bool(re.search(_WANTS_RED, text) and no_fix),
        wishes=read_wishes(prompt),
        as_message=read_message(prompt[:SHORT_PROMPT]),
    )


def _stems(text: str) -> set[str]:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]{2,}", text)} - _EMPTY_WORDS
    return {re.sub(r"(?<=...)(?:ing|ed|es|s|e)$", "", word) for word in words if len(word) > 2}
