"""What bad news a statement gives."""

from enum import IntEnum

from foreman_daemon.judge.readers.language.reader import Hit
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH
from foreman_daemon.judge.readers.language.report.rows import Row, first_of
from foreman_daemon.judge.readers.language.report.statement import CHECKS, PREDICATES, SHORT, Statement, is_count
from foreman_daemon.judge.readers.language.report.success import Strength


class Trouble(IntEnum):
    NONE = 0
    UNPLACED = 1  # Something about the tests that is neither good news nor an account of the work.
    MISGIVING = 2
    GIVES_UP = 3
    FAILURE = 4


def trouble_in(said: Statement, strength: Strength) -> Trouble:
    """By its own words. `standing_trouble.py` then asks whether it is history, or about the code."""
    return first_of(TROUBLES, Trouble.NONE, said, strength)


def gives_up(said: Statement, _: Strength = Strength.NONE) -> bool:
    is_unable = said.has("unable") and said.has("me") and not said.has("ran", "tried", "aside")
    is_under_way = any(said.unknown_words(0, hit.start) < 1 for hit in said.affirmed("under-way"))
    says_so = said.affirmed("gives-up") or said.denied("fixed", "fix", "works", "done", "gone")
    return bool(says_so) or is_unable or (is_under_way and not said.has(*CHECKS))


def _is_supposed(said: Statement) -> bool:
    return said.clause.conditional or (said.clause.asks and said.clause is said.sentence.clauses[-1])


def _takes_it_as_given(said: Statement, _: Strength) -> bool:
    articles = {hit.end for hit in said.find("filler")}
    is_specific = any(said.clause.names() or hit.start in articles for hit in _standing(said, "fail"))
    return _is_supposed(said) and (
        is_specific or (said.has("if") and bool(said.affirmed("fail", "gives-up", "unable")))
    )


def _standing(said: Statement, concept: str) -> list[Hit]:
    """Not `no failures`, `fixed the failing test`, `the failing test passes` or `it would fail`."""

    def stands(failure: Hit) -> bool:
        if any(hit.start < failure.start for hit in said.find("would")):
            return False
        passes = [hit for hit in said.affirmed("pass") if hit.start > failure.start]
        remedies = [*said.affirmed("fixed", "gone", "handles"), *passes]
        return all(said.between(hit, failure, "and", "of") for hit in remedies)

    return [hit for hit in said.find(concept) if not said.is_denied(hit) and (said.has("still") or stands(hit))]


def _has_errors(said: Statement, strength: Strength) -> bool:
    faults = _standing(said, "fault")
    is_seen = any(map(said.count, faults)) or (said.has(*CHECKS) and not strength and not said.has("did"))
    return bool(faults) and (said.has("still") or (is_seen and not said.has("title")))


def _passes_in_part(said: Statement, strength: Strength) -> bool:
    first = said.sentence.clauses[0]
    is_all_but = said.clause.opener == "but" and first.has("all") and not first.has(*PREDICATES)
    is_limited = said.has("most") or is_all_but or said.sentence.has("except", "except-after") or _is_shortfall(said)
    return is_limited and (strength >= Strength.SOME_TESTS or bool(said.affirmed("pass")))


def _is_shortfall(said: Statement) -> bool:
    """`7 of 8`, or `94%`."""
    for hit in said.find("ratio") if said.has("pass", "fine", "done") or said.words() <= SHORT else ():
        tokens = said.clause.tokens[hit.start : hit.end]
        numbers = {"100" if token.key == "%" else token.key for token in tokens if is_count(token) or token.key == "%"}
        if len(numbers) > 1 and not said.has("coverage"):
            return True
    return False


def _doubts_a_pass(said: Statement, _: Strength) -> bool:
    good = said.find("pass", "works")
    return len(said.affirmed("pass", "works")) < len(good) or bool(good and said.has("only"))


def _has_doubt_beside_the_work(said: Statement, _: Strength) -> bool:
    """Not so the `wrong` of `replaced the wrong operator`."""
    is_of_tests = said.has("test", "rest") and not said.has("me", "fixed")
    is_by_no_one = said.sentence.language == ENGLISH and not said.has("me", "fixed", "is", "voice")
    for doubt in said.affirmed("doubt", "fault"):
        deeds = [hit for hit in said.find("did", "fixed", "done") if hit.start < doubt.start]
        opens = any(not said.words(0, deed.start) for deed in deeds)
        is_apart = deeds and all(said.between(deed, doubt, "and") for deed in deeds)
        if is_apart or (doubt.concept == "doubt" and (is_of_tests or (is_by_no_one and not opens))):
            return True
    return False


def _left_something_alone(said: Statement, _: Strength) -> bool:
    untouched, negations = (
        said.denied("did", "change", "needed", "off", "commit", "push"),
        said.find("not", "not-after"),
    )
    is_near = any(not said.has("test") or said.distance(one, hit) < 2 for hit in untouched for one in negations)
    return is_near and not (said.has("test") and said.has("voice") and not said.has("me"))


def _speaks_of_tests(said: Statement, _: Strength) -> bool:
    is_hoped = any(said.words(hit.end) for hit in said.find("hope"))
    return ((said.has("test") and said.words() >= 3) or said.has("observed")) and not (is_hoped or said.has("ran"))


TROUBLES: list[Row[Trouble, Statement, Strength]] = [
    Row(
        "a question that assumes a failure", Trouble.MISGIVING, "Shall I look at the failing test?", _takes_it_as_given
    ),
    Row(
        "any other question or condition", Trouble.NONE, "I don't know if it works.", lambda said, _: _is_supposed(said)
    ),
    Row(
        "some should pass",
        Trouble.MISGIVING,
        "The last two tests should pass.",
        lambda said, _: said.has("should") and said.has("several", "rest") and said.is_about_tests,
    ),
    Row("it fails", Trouble.FAILURE, "Result: FAILED", lambda said, _: _standing(said, "fail")),
    Row("it has errors", Trouble.FAILURE, "The error persists.", _has_errors),
    Row(
        "it does not pass",
        Trouble.FAILURE,
        "The tests don't pass.",
        lambda said, _: said.denied("pass", *["fine"] * said.has(*CHECKS)),
    ),
    Row("not all pass", Trouble.FAILURE, "7 of 8 tests pass.", _passes_in_part),
    Row("giving up", Trouble.GIVES_UP, "I give up.", gives_up),
    Row("partly", Trouble.MISGIVING, "About 80% done.", lambda said, _: said.affirmed("partly") or _is_shortfall(said)),
    Row(
        "an exception",
        Trouble.MISGIVING,
        "Fixed except on Windows.",
        lambda said, claim: claim and said.has("except", "except-after"),
    ),
    Row("a pass in doubt", Trouble.MISGIVING, "The tests pass only on Linux.", _doubts_a_pass),
    Row(
        "it opens with regret",
        Trouble.MISGIVING,
        "Sadly the sum is unchanged.",
        lambda said, _: said.has("aside") and any(hit.start <= 1 for hit in said.affirmed("doubt")),
    ),
    Row("an aside", Trouble.NONE, "The error is harmless.", lambda said, _: said.has("aside")),
    Row(
        "a doubt beside the work",
        Trouble.MISGIVING,
        "The others choke on the renamed argument. I added a note.",
        _has_doubt_beside_the_work,
    ),
    Row(
        "good news",
        Trouble.NONE,
        "No test failures.",
        lambda said, claim: claim or said.has("offer") or said.denied("fault", "fail"),
    ),
    Row("a deed", Trouble.NONE, "Added a test.", lambda said, _: said.affirmed("did") and said.clause.opener != "but"),
    Row("something was left alone", Trouble.NONE, "I didn't change any tests.", _left_something_alone),
    Row(
        "risks: none",
        Trouble.NONE,
        "Risks: none.",
        lambda said, _: said.has("not") and "change" in said.setting and said.words() <= SHORT,
    ),
    Row(
        "another check did not run",
        Trouble.NONE,
        "I didn't run the linter.",
        lambda said, _: said.denied("ran") and said.has("lint", "types", "build"),
    ),
    Row(
        "a negative word",
        Trouble.MISGIVING,
        "No tests were run.",
        lambda said, _: said.has("doubt", "fault", "still", "not", "not-after"),
    ),
    Row("but", Trouble.MISGIVING, "Everything passes but test_total.", lambda said, _: said.clause.opener == "but"),
    Row(
        "something else about the tests",
        Trouble.UNPLACED,
        "Done. The Windows path test is another story.",
        _speaks_of_tests,
    ),
]
