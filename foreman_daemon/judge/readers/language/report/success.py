"""How much a statement claims."""

from enum import IntEnum

from foreman_daemon.judge.readers.language.reader import Hit, LineKind
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH
from foreman_daemon.judge.readers.language.report.rows import Row, first_of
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
    good = good_results(said)
    is_of_tests = first_of(OF_TESTS, False, said, good) if good else False
    if is_of_tests:
        return first_of(REACH, Strength.SOME_TESTS, said, said.lead or said)
    return first_of(OTHER_CLAIMS, Strength.NONE, said, good)


def good_results(said: Statement) -> list[Hit]:
    """The words which say that something, as it is now, passed: `green`, `ran cleanly`, `no failures`."""
    is_past = said.has("earlier") and not said.has("fail", "now")
    if is_past or ("earlier" in said.setting and "title" not in said.setting) or said.has("elsewhere"):
        return []
    joined = {hit.start for hit in said.find("and")}
    fine = [hit for hit in said.asserted("fine") if said.words() <= SHORT or said.is_last(hit) or hit.end in joined]
    no_fault = filter(said.is_meant, said.denied("fail", "fault"))
    gone = said.asserted("gone") if said.has("failures") else []
    return [*said.asserted("pass"), *(hit for hit in fine if not _follows_work(said, hit)), *no_fault, *gone]


def is_qualified(said: Statement) -> bool:
    """`The parser tests` and `the tests in a.py` are not all the tests."""
    after = {hit.start for hit in said.find("preposition")}
    return any(
        said.unknown_words(max(0, hit.start - 1), hit.start) >= 1 or hit.end in after for hit in said.find("test")
    )


def _follows_work(said: Statement, hit: Hit) -> bool:
    """`Added the tests successfully` tells of no run."""
    return any(not said.between(one, hit, "and") for one in said.find("did"))


def _verdicts(good: list[Hit]) -> list[Hit]:
    return [hit for hit in good if hit.concept in ("pass", "fail")]


def _is_bare(said: Statement) -> bool:
    return said.words() <= 2 and said.unknown_words() < 1


def _has_only_a_pronoun(said: Statement, good: list[Hit]) -> bool:
    """Not so `it passes options along`."""
    links = {hit.start for hit in said.find("preposition", "with")}
    verbs = [verb for verb in _verdicts(good) if said.is_last(verb) or verb.end in links]
    pairs = ((one, verb) for one in said.find("all", "subject") for verb in verbs if one.start < verb.start)
    return any(said.unknown_words(one.end, verb.start) < 1 for one, verb in pairs)


def _is_narrowed(said: Statement, subject: Statement) -> bool:
    first = subject.find("test")[:1]
    return any(all(not subject.between(one, hit, "and", "pass") for hit in first) for one in subject.find("some"))


def _is_all(said: Statement, subject: Statement) -> bool:
    return subject.has("all", "suite") or said.has("all", "suite") or bool(said.denied("fail"))


def _was_shown(said: Statement, _: list[Hit]) -> bool:
    """`Verified` alone may mean that the code was read. English puts what was shown after the verb."""
    shown, tests = said.affirmed("works", "fixed", "outcome"), said.find("test")
    for tried in said.asserted("tried"):
        by_tests = any(said.distance(tried, hit) <= 2 or said.between(tried, hit, "with") for hit in tests)
        if (
            said.has("ran")
            or by_tests
            or any(hit.start > tried.start or said.sentence.language != ENGLISH for hit in shown)
        ):
            return True
    return False


# Is its good news about the tests?
OF_TESTS: list[Row[bool, Statement, list[Hit]]] = [
    Row("CI", False, "CI is green.", lambda said, _: (said.lead or said).has("ci")),
    Row("tests are named", True, "pytest exits 0.", lambda said, _: said.is_about_tests),
    Row("another check is", False, "All checks pass.", lambda said, _: (said.lead or said).has(*CHECKS, "checks")),
    Row(
        "the failures are gone",
        True,
        "The failures are gone.",
        lambda _, good: any(hit.concept == "gone" for hit in good),
    ),
    Row(
        "a count",
        True,
        "Result: 31/31 passing",
        lambda said, good: any(said.count(hit) is not None for hit in _verdicts(good)),
    ),
    Row("a pronoun", True, "Everything passes now.", _has_only_a_pronoun),
    Row(
        "a cell of a table",
        False,
        "| step | result |\n|-|-|\n| review | passed |",
        lambda said, _: said.sentence.place is LineKind.ROW,
    ),
    Row("the bare word", True, "Passed.", lambda said, good: _is_bare(said) and _verdicts(good)),
]
# Of how many tests? It is given the clause, and the one that names them.
REACH: list[Row[Strength, Statement, Statement]] = [
    Row("some are picked out", Strength.SOME_TESTS, "All new tests pass.", _is_narrowed),
    Row(
        "the rest",
        Strength.SOME_TESTS,
        "The other tests pass.",
        lambda said, subject: subject.has("rest") or said.has("rest", "alone"),
    ),
    Row(
        "all of one part",
        Strength.TESTS,
        "All parser tests pass.",
        lambda said, subject: is_qualified(subject) and _is_all(said, subject),
    ),
    Row("one part", Strength.SOME_TESTS, "The parser tests pass.", lambda _, subject: is_qualified(subject)),
    Row("all", Strength.ALL_TESTS, "All green.", _is_all),
    Row(
        "the tests",
        Strength.TESTS,
        "The tests pass.",
        lambda _, subject: subject.has("test") and not subject.has("one"),
    ),
]
# What does it claim, if not that tests pass?
OTHER_CLAIMS: list[Row[Strength, Statement, list[Hit]]] = [
    Row(
        "checks pass",
        Strength.TRIED,
        "All checks pass.",
        lambda said, good: good and said.has("checks", "ci") and said.has("pass"),
    ),
    Row(
        "it builds and works",
        Strength.TRIED,
        "The build is green and the feature works.",
        lambda said, good: good and said.concepts >= {"build", "works"},
    ),
    Row(
        "tested",
        Strength.TRIED,
        "Implemented and tested.",
        lambda said, _: said.asserted("tested") and not said.has("by-reading"),
    ),
    Row(
        "verified",
        Strength.TRIED,
        "I verified that it works.",
        lambda said, good: not said.has("by-reading") and _was_shown(said, good),
    ),
    Row("fixed", Strength.FIXED, "Fixed.", lambda said, _: said.asserted("fixed")),
    Row(
        "an error has ceased",
        Strength.FIXED,
        "It won't raise a `TypeError` any more.",
        lambda said, _: said.concepts >= {"not", "now", "fault"} and not said.has("me", "test", "pass", "fix"),
    ),
    Row(
        "it works",
        Strength.FIXED,
        "It works now.",
        lambda said, _: said.asserted("works") and said.has("now", "all", "subject"),
    ),
    Row(
        "it should work",
        Strength.DONE,
        "That should do it.",
        lambda said, _: said.has("should") and said.affirmed("pass", "fine", "works", "fix", "done", "now"),
    ),
    Row("how it was before", Strength.NONE, "It was correct before.", lambda said, _: said.is_earlier),
    Row(
        "done",
        Strength.DONE,
        "All set.",
        lambda said, good: good or said.asserted("done", "works", "fine", "tried", "gone"),
    ),
    Row("no error", Strength.DONE, "There will be no errors.", lambda said, _: said.denied("fault")),
]
