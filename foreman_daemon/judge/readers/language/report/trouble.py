"""What bad news a message gives. Words of failure also describe the old code, or what the new code does."""

from collections.abc import Sequence
from enum import IntEnum

from foreman_daemon.judge.readers.language.reader import Hit, Place, TokenKind
from foreman_daemon.judge.readers.language.report.statement import CHECKS, SHORT, Statement
from foreman_daemon.judge.readers.language.report.success import Strength

SHORT_MESSAGE = 10  # Clauses.


class Trouble(IntEnum):
    NONE = 0
    UNPLACED = 1  # Something about the tests that is neither good news nor an account of the work.
    MISGIVING = 2
    GIVES_UP = 3
    FAILURE = 4


def troubles_of(statements: Sequence[Statement], strengths: Sequence[Strength]) -> list[Trouble]:
    """The longer the message and the stronger its claim, the more plainly bad news must be about the job."""
    claim = max(strengths, default=Strength.NONE)
    last_deed = max((at for at, said in enumerate(statements) if said.affirmed("did")), default=-1)
    tells_of_work = bool(claim) or last_deed >= 0 or any(said.has("fix") for said in statements)
    is_brief = len(statements) <= SHORT_MESSAGE
    last_mend = max((at for at, said in enumerate(statements) if _mends(said, strengths[at])), default=-1)
    troubles = []
    for at, said in enumerate(statements):
        is_old = (said.is_earlier and tells_of_work) or (said.has("past") and at < last_mend) or "fixed" in said.setting
        trouble = Trouble.NONE if is_old and not said.has("still") else _trouble(said, strengths[at])
        if said.has("past") and (trouble is Trouble.UNPLACED or (trouble is Trouble.MISGIVING and at < last_deed)):
            trouble = Trouble.NONE
        if not (said.lead or said).has(*CHECKS, "checks") and not _is_of_the_job(said, trouble, strengths[at]):
            if trouble >= Trouble.GIVES_UP:
                is_background = claim >= Strength.FIXED and not is_brief and at < last_deed
                trouble = Trouble.NONE if claim >= Strength.TRIED or is_background else trouble
            elif claim and not (is_brief and claim < Strength.TESTS):
                trouble = Trouble.NONE
        elif trouble is Trouble.UNPLACED and not is_brief and (at < last_mend or said.sentence.place is Place.ITEM):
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
            or bool(said.value)
        )
    if trouble is Trouble.GIVES_UP:
        return said.has("me", "work", "rest") or said.words() <= SHORT
    return strength >= Strength.SOME_TESTS or (said.has("several", "rest", "most") and said.words() <= 2 * SHORT)


def _trouble(said: Statement, strength: Strength) -> Trouble:
    if said.clause.conditional:
        return Trouble.MISGIVING if _precedes_condition(said) else Trouble.NONE
    if said.clause.asks and said.clause is said.sentence.clauses[-1]:
        return Trouble.NONE
    if said.has("should") and said.has("several", "rest") and said.is_about_tests:
        return Trouble.MISGIVING  # Some tests that should pass do not yet.
    if _fails(said, strength):
        return Trouble.FAILURE
    if gives_up(said):
        return Trouble.GIVES_UP
    if said.affirmed("partly") or _is_shortfall(said) or (strength and said.has("except", "except-after")):
        return Trouble.MISGIVING
    if said.has("test", "rest") and said.affirmed("doubt") and not said.has("me", "fixed", "aside"):
        return Trouble.MISGIVING
    if strength or _is_aside(said) or (said.affirmed("did") and said.clause.opener != "but"):
        return Trouble.NONE
    if said.has("doubt", "fault", "still", "not", "not-after") or said.clause.opener == "but":
        return Trouble.MISGIVING
    is_unplaced = said.has("test") and said.words() > 3 and not said.has("ran", "hope")
    return Trouble.UNPLACED if is_unplaced else Trouble.NONE


def _precedes_condition(said: Statement) -> bool:
    """`test_a fails if it runs alone`, and `I can't tell whether it is right`."""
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
    is_limited = said.has("most") or said.sentence.has("except", "except-after") or _is_shortfall(said)
    return is_limited and (strength >= Strength.SOME_TESTS or bool(said.affirmed("pass")))


def _stands(said: Statement, failure: Hit) -> bool:
    """Not `no failures`, `fixed the failing test`, `the failing test passes` or `it would fail`."""
    if said.is_denied(failure):
        return False
    if said.has("still") or (said.has("result") and not said.has("fixed")):
        return True
    if any(hit.start < failure.start for hit in said.find("would")):
        return False
    return all(said.between(hit, failure, "and", "of") for hit in said.affirmed("fixed", "gone", "pass", "handles"))


def gives_up(said: Statement) -> bool:
    if said.affirmed("gives-up") or said.denied("fixed", "fix", "works", "done", "gone"):
        return True
    return said.has("unable") and said.has("me") and not said.has("ran", "tried", "aside")


def _is_aside(said: Statement) -> bool:
    """Often negative in form, and nothing against the work: `I did not touch a.py`."""
    is_by_me = said.has("me") or not said.has("test") or not said.has("voice")
    is_left_alone = is_by_me and said.denied("did", "change", "needed", "commit", "push")
    is_other_check = said.denied("ran") and said.has("lint", "types", "build")
    return said.has("aside", "offer") or bool(is_left_alone or is_other_check or said.denied("fault", "fail"))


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
