"""What bad news a message gives. Words of failure also describe the old code, or what the new code does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from foreman_daemon.judge.readers.language.reader import Hit, LineKind, TokenKind
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH
from foreman_daemon.judge.readers.language.report.statement import CHECKS, PREDICATES, SHORT, Statement
from foreman_daemon.judge.readers.language.report.success import Strength, has_ceased

SHORT_MESSAGE = 10  # Clauses.


class Trouble(IntEnum):
    NONE = 0
    UNPLACED = 1  # Something about the tests that is neither good news nor an account of the work.
    MISGIVING = 2
    GIVES_UP = 3
    FAILURE = 4


@dataclass(frozen=True, slots=True)
class _Outline:
    """The message as a whole. Each `last_` is the index of a statement, or -1."""

    claim: Strength
    is_brief: bool
    last_deed: int
    last_remedy: int  # Something is called done, or "the fix".
    last_mend: int  # Something is called fixed or passing.

    def is_history(self, at: int, said: Statement, trouble: Trouble) -> bool:
        """The trouble is what the work set out from."""
        if trouble <= Trouble.MISGIVING and at < self.last_mend and self.claim >= Strength.SOME_TESTS:
            return not said.has("partly", "except", "except-after")
        if said.has("still") or (said.has("again", "now", "latest", "unable") and trouble >= Trouble.GIVES_UP):
            return False
        is_past = said.has("past", "past-tense") and not said.has("latest")
        if "fixed" in said.setting or (is_past and (at < self.last_mend or trouble is Trouble.UNPLACED)):
            return True
        if said.has("title") or "title" in said.setting:
            is_answered = at < self.last_remedy or (self.claim and (is_past or not said.is_about_tests))
            if trouble >= Trouble.GIVES_UP and not is_answered:
                return False
        if said.is_earlier:
            is_open = said.has("test") and not is_past and not said.has("fail", "title") and "title" not in said.setting
            return max(self.last_deed, self.last_remedy) >= (at if is_open else 0)
        is_reason = said.clause.opener == "so" or any(one.opener == "so" for one in said.sentence.clauses)
        if trouble > Trouble.MISGIVING:
            return at < self.last_deed and is_past and is_reason
        return at < max(self.last_deed, self.last_remedy) and (is_past or is_reason)

    def is_about_the_code(self, at: int, said: Statement, trouble: Trouble, strength: Strength) -> bool:
        """The longer the message and the stronger its claim, the more plainly bad news must be about the job."""
        if (said.lead or said).has(*CHECKS, "checks") or _is_of_the_job(said, trouble, strength):
            is_in_passing = at < self.last_mend or said.sentence.place is LineKind.ITEM
            is_faint = trouble is Trouble.UNPLACED or (trouble is Trouble.MISGIVING and said.lead is not None)
            return is_faint and not self.is_brief and is_in_passing
        if trouble >= Trouble.GIVES_UP:
            is_background = self.claim >= Strength.FIXED and not self.is_brief and at < self.last_deed
            return self.claim >= Strength.TRIED or is_background
        if trouble is Trouble.UNPLACED:
            return bool(self.claim)
        return self.claim >= (Strength.TESTS if self.is_brief else Strength.DONE)


def troubles_of(statements: Sequence[Statement], strengths: Sequence[Strength]) -> list[Trouble]:
    def last(holds: Callable[[Statement, Strength], object]) -> int:
        return next((at for at in reversed(range(len(statements))) if holds(statements[at], strengths[at])), -1)

    outline = _Outline(
        claim=max(strengths, default=Strength.NONE),
        is_brief=len(statements) <= SHORT_MESSAGE,
        last_deed=last(lambda said, _: said.affirmed("did")),
        last_remedy=last(lambda said, strength: strength or said.affirmed("fix")),
        last_mend=last(_mends),
    )
    troubles = []
    for at, (said, strength) in enumerate(zip(statements, strengths, strict=True)):
        trouble = _trouble(said, strength)
        if trouble and (
            outline.is_history(at, said, trouble) or outline.is_about_the_code(at, said, trouble, strength)
        ):
            trouble = Trouble.NONE
        troubles.append(trouble)
    return troubles


def _mends(said: Statement, strength: Strength) -> bool:
    """`1 failed, 7 passed` mends nothing."""
    is_partial = said.has("rest") or (strength is Strength.SOME_TESTS and not said.has("now"))
    return strength >= Strength.FIXED and not is_partial and not said.sentence.has("result")


def _is_of_the_job(said: Statement, trouble: Trouble, strength: Strength) -> bool:
    if trouble is Trouble.FAILURE:
        return (
            said.has("still", "most", "several", "rest", "result", "all", "ratio")
            or said.words() <= 2
            or any(map(said.count, said.find("fail", "pass")))
        )
    if trouble is Trouble.GIVES_UP:
        return said.has("me", "work", "rest") or said.words() <= SHORT
    return strength >= Strength.SOME_TESTS or (said.has("several", "rest", "most") and said.words() <= 2 * SHORT)


def _trouble(said: Statement, strength: Strength) -> Trouble:
    if said.clause.conditional or (said.clause.asks and said.clause is said.sentence.clauses[-1]):
        return Trouble.MISGIVING if _takes_it_as_given(said) else Trouble.NONE
    if said.has("should") and said.has("several", "rest") and said.is_about_tests:
        return Trouble.MISGIVING  # Some tests that should pass do not yet.
    if _fails(said, strength):
        return Trouble.FAILURE
    if gives_up(said):
        return Trouble.GIVES_UP
    if said.affirmed("partly") or _is_shortfall(said) or (strength and said.has("except", "except-after")):
        return Trouble.MISGIVING
    is_doubted = len(said.affirmed("pass", "works")) < len(said.find("pass", "works"))
    if is_doubted or (said.has("only") and said.has("pass", "works")):
        return Trouble.MISGIVING
    if any(hit.start <= 1 for hit in said.affirmed("doubt") if said.has("aside") and not strength):
        return Trouble.MISGIVING  # `Sadly, the outcome is unchanged`.
    if not said.has("aside") and any(_is_beside_the_work(said, hit) for hit in said.affirmed("doubt", "fault")):
        return Trouble.MISGIVING
    if strength or _is_aside(said) or (said.affirmed("did") and said.clause.opener != "but"):
        return Trouble.NONE
    if said.has("doubt", "fault", "still", "not", "not-after") or said.clause.opener == "but":
        return Trouble.MISGIVING
    is_unplaced = (said.has("test") and said.words() >= 3) or said.has("observed")
    is_hoped = any(said.words(hit.end) for hit in said.find("hope"))
    return Trouble.UNPLACED if is_unplaced and not (is_hoped or said.has("ran")) else Trouble.NONE


def _is_beside_the_work(said: Statement, doubt: Hit) -> bool:
    """Not so the `wrong` of `replaced the wrong operator`."""
    deeds = [hit for hit in said.find("did", "fixed", "done") if hit.start < doubt.start]
    is_by_the_agent = said.has("me", "fixed", "is", "voice") or any(not said.words(0, hit.start) for hit in deeds)
    is_of_tests = said.has("test", "rest") and not said.has("me", "fixed")
    if doubt.concept == "doubt" and (is_of_tests or (said.sentence.language == ENGLISH and not is_by_the_agent)):
        return True
    return bool(deeds) and all(said.between(deed, doubt, "and") for deed in deeds)


def _takes_it_as_given(said: Statement) -> bool:
    """`Shall I look at the failing test?`, `if you run it, test_a fails`, `I can't tell whether it is right`."""
    articles = {hit.end for hit in said.find("filler")}
    is_specific = said.has("test") and (said.clause.names() or said.sentence.has("ran"))
    if any(is_specific or hit.start in articles for hit in said.find("fail") if _stands(said, hit)):
        return True
    bad = said.affirmed("fail", "gives-up", "unable") if said.has("test", "me") and not said.has("would") else []
    return any(hit.start < one.start and not said.is_last(one) for one in said.find("if")[:1] for hit in bad)


def _fails(said: Statement, strength: Strength) -> bool:
    is_of_a_check = (said.lead or said).has(*CHECKS)
    if any(_stands(said, hit) for hit in said.find("fail")):
        return True
    if faults := [hit for hit in said.find("fault") if _stands(said, hit)]:
        is_seen = any(map(said.count, faults)) or (is_of_a_check and not strength and not said.has("did"))
        if said.has("still") or (is_seen and not said.has("title")):
            return True
    if said.denied("pass") or (is_of_a_check and said.denied("fine")):
        return True
    is_limited = (
        said.has("most") or _is_all_but(said) or said.sentence.has("except", "except-after") or _is_shortfall(said)
    )
    return is_limited and (strength >= Strength.SOME_TESTS or bool(said.affirmed("pass")))


def _is_all_but(said: Statement) -> bool:
    """`All tests but one pass`."""
    first = said.sentence.clauses[0]
    return said.clause.opener == "but" and first.has("all") and not first.has(*PREDICATES)


def _stands(said: Statement, failure: Hit) -> bool:
    """Not `no failures`, `fixed the failing test`, `the failing test passes` or `it would fail`."""
    if said.is_denied(failure) or has_ceased(said):
        return False
    if said.has("still") or (said.has("result") and not said.has("fixed")):
        return True
    if any(hit.start < failure.start for hit in said.find("would")):
        return False
    passes = [hit for hit in said.affirmed("pass") if hit.start > failure.start]
    return all(said.between(hit, failure, "and", "of") for hit in [*said.affirmed("fixed", "gone", "handles"), *passes])


def gives_up(said: Statement) -> bool:
    if said.affirmed("gives-up") or said.denied("fixed", "fix", "works", "done", "gone"):
        return True
    if any(said.unknown_words(0, hit.start) < 1 for hit in said.affirmed("under-way")) and not said.has(*CHECKS):
        return True
    return said.has("unable") and said.has("me") and not said.has("ran", "tried", "aside")


def _is_aside(said: Statement) -> bool:
    """Often negative in form, and nothing against the work: `I did not touch a.py`."""
    is_by_me = said.has("me") or not said.has("test") or not said.has("voice")
    untouched = said.denied("did", "change", "needed", "off", "commit", "push") if is_by_me else []
    negations = said.find("not", "not-after")
    is_left_alone = any(not said.has("test") or said.distance(one, hit) < 2 for hit in untouched for one in negations)
    is_nil = (
        said.words() <= SHORT and any(hit.start == 0 for hit in negations) and "change" in said.setting
    )  # Risks: none.
    is_subject_line = any(hit.start == 0 for hit in said.find("fix")) and said.has("fault")  # `Fix the sign error`.
    is_other_check = said.denied("ran") and said.has("lint", "types", "build")
    return said.has("aside", "offer") or bool(
        is_left_alone or is_nil or is_subject_line or is_other_check or said.denied("fault", "fail")
    )


def _is_shortfall(said: Statement) -> bool:
    """`7 of 8`, or `94%`."""
    for hit in said.find("ratio"):
        numbers = {token.key for token in said.clause.tokens[hit.start : hit.end] if token.kind is TokenKind.NUMBER}
        if said.clause.tokens[hit.end - 1].key == "%":
            numbers.add("100")
        if (
            len(numbers) > 1
            and not said.has("coverage")
            and (said.has("pass", "fine", "done") or said.words() <= SHORT)
        ):
            return True
    return False
