"""How much a statement claims."""

from enum import IntEnum

from foreman_daemon.judge.readers.language.reader import Hit, LineKind
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH
from foreman_daemon.judge.readers.language.report.statement import CHECKS, SHORT, Statement


class Strength(IntEnum):
    NONE = 0
    DONE = 1  # The work is finished.
    FIXED = 2
    TRIED = 3  # It was run, and works.
    SOME_TESTS = 4  # "The new test passes."
    TESTS = 5  # "The tests pass."
    ALL_TESTS = 6


def strength_of(said: Statement) -> Strength:
    if not said.is_stated:
        return Strength.NONE
    if good := good_results(said):
        if _is_of_tests(said, good):
            return Strength.TRIED if (said.lead or said).has("ci") else _reach(said)
        if (said.has("checks") and said.has("pass")) or (said.has("build") and said.has("works")):
            return Strength.TRIED
    if _was_tried(said):
        return Strength.TRIED
    if said.asserted("fixed") or (said.asserted("works") and said.has("now", "all", "subject")):
        return Strength.FIXED
    is_hoped = said.has("should") and said.affirmed("pass", "fine", "works", "fix", "done", "now")
    is_done = (
        good or said.asserted("done", "works", "fine", "tried", "gone") or said.denied("fault") or has_ceased(said)
    )
    return Strength.DONE if is_hoped or (is_done and (said.has("now") or not said.is_earlier)) else Strength.NONE


def has_ceased(said: Statement) -> bool:
    """`It doesn't crash any more`, but not `I can't chase the error any longer`."""
    return said.concepts >= {"ceased", "not"} and said.has("fail", "fault") and not said.has("me", "pass", "fix")


def good_results(said: Statement) -> list[Hit]:
    """The words which say that something, as it is now, passed: `green`, `ran cleanly`, `no failures`."""
    if ("earlier" in said.setting and "title" not in said.setting) or said.has("elsewhere", "by-reading"):
        return []
    is_brief = said.words() <= SHORT or said.has("ran")
    joined = {hit.start for hit in said.find("and")}
    fine = [
        hit
        for hit in said.asserted("fine")
        if (is_brief or said.is_last(hit) or hit.end in joined) and not _follows_work(said, hit)
    ]
    no_fault = [
        hit
        for hit in said.denied("fail", "fault")
        if said.is_meant(hit) and not (said.has("title") and said.has("test"))
    ]
    gone = said.asserted("gone") if said.has("failures") else []
    found = [*said.asserted("pass"), *fine, *no_fault, *gone]
    return [] if said.has("earlier") and not said.has("fail", "now") else found


def _follows_work(said: Statement, hit: Hit) -> bool:
    """`Added the tests successfully` tells of no run."""
    return any(not said.between(one, hit, "and") for one in said.find("did"))


def _is_of_tests(said: Statement, good: list[Hit]) -> bool:
    """Tests are named, or nothing else is that could pass: `12 passed`, `everything is green`."""
    if said.is_about_tests:
        return True
    if (said.lead or said).has(*CHECKS, "checks"):
        return False
    is_bare = (
        said.words() <= 2
        and said.unknown_words() < 1
        and (said.sentence.place is not LineKind.ROW or "test" in said.setting)
    )
    pronouns = said.find("all", "subject")
    return any(
        hit.concept == "gone"
        or (hit.concept in ("pass", "fail") and said.is_last(hit) and is_bare)
        or (hit.concept in ("pass", "fail") and any(_is_its_subject(said, one, hit) for one in pronouns))
        or (hit.concept in ("pass", "fail") and said.count(hit) is not None)
        or (said.words() <= 2 and said.unknown_words() < 1 and "test" in said.setting)
        for hit in good
    )


def _is_its_subject(said: Statement, pronoun: Hit, verb: Hit) -> bool:
    """`Everything passes on my end`, but not `it passes options along`."""
    ends = said.is_last(verb) or any(hit.start == verb.end for hit in said.find("preposition", "with"))
    return ends and pronoun.start < verb.start and said.unknown_words(pronoun.end, verb.start) < 1


def _reach(said: Statement) -> Strength:
    subject = said.lead or said
    concepts = subject.concepts | said.concepts
    tests = subject.find("test")
    narrowing = [
        one for one in subject.find("some") if all(not subject.between(one, hit, "and", "pass") for hit in tests[:1])
    ]
    if narrowing or "rest" in concepts or said.has("alone"):
        return Strength.SOME_TESTS
    is_all = not concepts.isdisjoint(("all", "suite")) or bool(said.denied("fail") and not subject.affirmed("one"))
    if is_qualified(subject):
        return Strength.TESTS if is_all else Strength.SOME_TESTS
    if is_all:
        return Strength.ALL_TESTS
    return Strength.TESTS if "test" in concepts and "one" not in concepts else Strength.SOME_TESTS


def is_qualified(said: Statement) -> bool:
    """`The parser tests` and `the tests in a.py` are not all the tests."""
    for hit in said.find("test"):
        if hit.start and said.unknown_words(hit.start - 1, hit.start) >= 1:
            return True
        if any(one.start == hit.end for one in said.find("preposition")) and not said.has("suite"):
            return True
    return False


def _was_tried(said: Statement) -> bool:
    """`Verified` alone may mean that the code was read."""
    if said.has("by-reading") or said.is_earlier:
        return False
    if said.asserted("tested"):
        return True
    return any(said.has("ran") or _shows(said, hit) for hit in said.asserted("tried"))


def _shows(said: Statement, tried: Hit) -> bool:
    """`Verified that it works`, `confirmed with the tests`. English puts what was shown after the verb."""
    if said.sentence.language != ENGLISH:
        return said.has("test") or bool(said.affirmed("works", "fixed", "outcome"))
    by_tests = any(said.distance(tried, hit) <= 2 or said.between(tried, hit, "with") for hit in said.find("test"))
    return by_tests or any(hit.start > tried.start for hit in said.affirmed("works", "fixed", "outcome"))
