"""Which bad news stands. Words of failure also describe the old code, or what the new code does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from foreman_daemon.judge.readers.language.reader import LineKind
from foreman_daemon.judge.readers.language.report.rows import Row, first_of
from foreman_daemon.judge.readers.language.report.statement import CHECKS, SHORT, Statement
from foreman_daemon.judge.readers.language.report.success import Strength
from foreman_daemon.judge.readers.language.report.trouble import Trouble, trouble_in

SHORT_MESSAGE = 10  # Clauses.


@dataclass(frozen=True, slots=True)
class BadNews:
    """One statement's trouble, and what the rest of the message says."""

    trouble: Trouble
    strength: Strength  # The statement's own.
    claim: Strength  # The message's.
    is_brief: bool
    tells_of_work: bool
    deed_follows: bool
    remedy_follows: bool  # Something is called done, or "the fix".
    mend_follows: bool  # Something is called fixed or passing.

    @property
    def is_plain(self) -> bool:
        return self.trouble >= Trouble.GIVES_UP


def troubles_of(statements: Sequence[Statement], strengths: Sequence[Strength]) -> list[Trouble]:
    def last(holds: Callable[[Statement, Strength], object]) -> int:
        return next((at for at in reversed(range(len(statements))) if holds(statements[at], strengths[at])), -1)

    deed, remedy = last(lambda said, _: said.affirmed("did")), last(lambda said, own: own or said.affirmed("fix"))
    mend = last(lambda said, own: own >= Strength.FIXED and (own is not Strength.SOME_TESTS or said.has("now")))
    whole = max(strengths, default=Strength.NONE), len(statements) <= SHORT_MESSAGE, max(deed, remedy) >= 0
    troubles = []
    for at, (said, own) in enumerate(zip(statements, strengths, strict=True)):
        news = BadNews(trouble_in(said, own), own, *whole, at < deed, at < remedy, at < mend)
        is_set_aside = news.trouble and any(first_of(rows, False, said, news) for rows in (HISTORY, ABOUT_THE_CODE))
        troubles.append(Trouble.NONE if is_set_aside else news.trouble)
    return troubles


def _is_past(said: Statement) -> bool:
    return said.has("past", "past-tense")


def _is_outweighed(said: Statement, news: BadNews) -> bool:
    return not news.is_plain and news.mend_follows and news.claim >= Strength.SOME_TESTS


def _is_an_open_problem(said: Statement, news: BadNews) -> bool:
    is_answered = news.remedy_follows or (news.claim and not said.is_about_tests)
    return news.is_plain and (said.has("title") or "title" in said.setting) and not is_answered


def _was_worked_on(said: Statement, news: BadNews) -> bool:
    is_open = said.has("test") and not _is_past(said) and not said.has("fail", "title")
    return news.deed_follows or news.remedy_follows if is_open else news.tells_of_work


def _is_a_reason(said: Statement, news: BadNews) -> bool:
    has_a_so = any(clause.opener == "so" for clause in said.sentence.clauses)
    if news.is_plain:
        return news.deed_follows and _is_past(said) and has_a_so
    return (news.deed_follows or news.remedy_follows) and (_is_past(said) or has_a_so)


def _is_of_the_job(said: Statement, news: BadNews) -> bool:
    if (said.lead or said).has(*CHECKS, "checks"):
        return True
    if news.trouble is Trouble.FAILURE:
        is_counted = any(map(said.count, said.find("fail", "pass")))
        return is_counted or said.words() <= 2 or said.has("still", "most", "several", "rest", "result", "all", "ratio")
    if news.trouble is Trouble.GIVES_UP:
        return said.has("me", "work", "rest") or said.words() <= SHORT
    return news.strength >= Strength.SOME_TESTS or (said.has("several", "rest", "most") and said.words() <= 2 * SHORT)


def _is_in_passing(said: Statement, news: BadNews) -> bool:
    is_faint = news.trouble is Trouble.UNPLACED or (news.trouble is Trouble.MISGIVING and said.lead is not None)
    return is_faint and not news.is_brief and (news.mend_follows or said.sentence.place is LineKind.ITEM)


def _describes_behaviour(said: Statement, news: BadNews) -> bool:
    """The longer the message and the stronger its claim, the more plainly bad news must be about the job."""
    if news.is_plain:
        return news.claim >= (Strength.FIXED if news.deed_follows and not news.is_brief else Strength.TRIED)
    return news.claim >= (Strength.TESTS if news.is_brief and news.trouble is Trouble.MISGIVING else Strength.DONE)


# Is it what the work set out from?
HISTORY: list[Row[bool, Statement, BadNews]] = [
    Row(
        "a limit to the pass",
        False,
        "The tests mostly behave. All tests pass.",
        lambda said, news: _is_outweighed(said, news) and said.has("partly", "except", "except-after"),
    ),
    Row("a doubt before a pass", True, "The test looks wrong. All tests pass.", _is_outweighed),
    Row(
        "still",
        False,
        "test_total still failed. I fixed the import.",
        lambda said, news: said.has("still", *["again", "now", "latest", "unable"] * news.is_plain),
    ),
    Row("in a list of what was fixed", True, "Fixed: users could not log in.", lambda said, _: "fixed" in said.setting),
    Row(
        "past, and then mended",
        True,
        "test_total failed on rounding. I fixed that.",
        lambda said, news: _is_past(said) and (news.mend_follows or news.trouble is Trouble.UNPLACED),
    ),
    Row("a problem that nothing answers", False, "I changed it.\n\nRoot cause: test_total fails.", _is_an_open_problem),
    Row(
        "before the work",
        True,
        "Two tests were failing; both pass now.",
        lambda said, news: said.is_earlier and _was_worked_on(said, news),
    ),
    Row(
        "the reason for the work",
        True,
        "The test failed, so I replaced the operator.",
        lambda said, news: not said.is_earlier and _is_a_reason(said, news),
    ),
]
# Does it only tell what the code does?
ABOUT_THE_CODE: list[Row[bool, Statement, BadNews]] = [
    Row(
        "a remark in a long report",
        True,
        "Done.\n" + "- Added a flag\n" * SHORT_MESSAGE + "- A test for the flag",
        _is_in_passing,
    ),
    Row("about the checks or the work", False, "1 failed, 7 passed.", _is_of_the_job),
    Row("beside a claim", True, "All tests pass, but a changelog entry would help.", _describes_behaviour),
]
