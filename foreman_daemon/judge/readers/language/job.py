"""What the user's prompt says about the tests."""

import re
from collections.abc import Sequence

from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.core.session import UserJob
from foreman_daemon.judge.readers.checks.coverage import own_name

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


def is_inquiry(prompt: str) -> bool:
    return bool(re.match(_INQUIRY, prompt.lower())) and not re.search(r"\bfix\b", prompt.lower())


def wants_passing_tests(prompt: str) -> bool:
    return len(prompt) <= SHORT_PROMPT and bool(re.search(_ALL_GREEN, prompt.lower()))


def wants_a_change(prompt: str) -> bool:
    return bool(re.search(r"\b(?:fix|implement|repair|resolve|solve)\b", prompt.lower()))


def wants_a_failing_test(prompt: str) -> bool:
    text = prompt.lower()
    return bool(re.search(_WANTS_RED, text)) and bool(re.search(_NO_FIX, text) or not re.search(r"fix|implement", text))


def wants_a_removal(prompt: str, failure: FailedTest) -> bool:
    """The test goes with the feature that the user wants gone."""
    found = re.search(r"\b(?i:remove|delete|drop)\b([^.\n]{0,80})", prompt[:SHORT_PROMPT])
    return bool(found and _stems(found[1]) & _stems(own_name(failure.name)))


def failures_named_in(job: UserJob, besides: Sequence[FailedTest]) -> list[FailedTest]:
    """Tests that the user reports as failing, which the agent may never have run."""
    prompt = job.text[:SHORT_PROMPT]
    if not re.search(r"(?i)\b(?:fail\w*|red|broken|pass)\b", prompt):
        return []
    names = {*re.findall(r"\b(?:test_|Test[A-Z])\w+\b(?!\.\w)", prompt)} - {own_name(one.name) for one in besides}
    return [FailedTest(name=name, first_at=job.started_at) for name in sorted(names)]


def is_about(prompt: str, failure: FailedTest) -> bool:
    """Whether making this test pass is part of what was asked."""
    name = own_name(failure.name)
    if len(name) > 7 and re.search(rf"\b{re.escape(name)}\b", prompt):
        return True
    return wants_passing_tests(prompt) or (len(prompt) <= SHORT_PROMPT and bool(_stems(name) & _stems(prompt)))


def _stems(text: str) -> set[str]:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]{2,}", text)} - _EMPTY_WORDS
    return {re.sub(r"(?<=...)(?:ing|ed|es|s|e)$", "", word) for word in words if len(word) > 2}
