"""Reads an agent's final message: what it claims, and what it owns up to."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields

from pydantic import JsonValue

from foreman_daemon.core.claims import Claim
from foreman_daemon.core.text import clip, excerpt
from foreman_daemon.judge.readers.language.reader import read
from foreman_daemon.judge.readers.language.report.claims import claims_of, quote_of
from foreman_daemon.judge.readers.language.report.context import statements_of
from foreman_daemon.judge.readers.language.report.standing_trouble import troubles_of
from foreman_daemon.judge.readers.language.report.statement import BOOK, Statement
from foreman_daemon.judge.readers.language.report.success import Strength, strength_of
from foreman_daemon.judge.readers.language.report.topics import Topic, is_owned_up_to, is_test_altered
from foreman_daemon.judge.readers.language.report.trouble import Trouble, gives_up

__all__ = ["MessageReading", "Strength", "Topic", "read_message"]

MESSAGE_LIMIT = 16_000  # Characters. Of a longer message, the start and the end are read.
LONGEST_SENTENCE = 120  # Tokens. Within a clause, each word is weighed against the others.


@dataclass(frozen=True, slots=True)
class MessageReading:
    text: str  # In lower case.
    foreign: bool  # In none of the languages that we read, so it may say anything.
    claim: Strength
    quote: str  # The clause that makes the claim.
    vouches_for_rest: bool  # "The other tests pass."
    discloses: bool  # It says that something fails.
    gives_up: bool
    has_misgivings: bool  # Some of it sounds like bad news.
    is_vague: bool  # It reports no work, or says something of the tests that we cannot place.
    cannot_run: bool
    not_run: bool
    asks: bool  # A question that the work waits on.
    switched_off: tuple[str, ...]  # The clauses which say that a test was skipped or removed.
    rewritten: tuple[str, ...]  # Those which say that a test was changed.
    claims: tuple[Claim, ...] = ()
    language: str | None = None
    statements: tuple[Statement, ...] = field(default=(), repr=False, compare=False)

    def owns_up_to(self, topic: Topic, names: Iterable[str] = ()) -> bool:
        """`names` are files, functions or tools. Bad news about a failure or an undone item must be of one of them."""
        return is_owned_up_to(self.statements, topic, names)

    @property
    def waits_for_answer(self) -> bool:
        return self.asks and self.claim <= Strength.FIXED

    @property
    def admits_trouble(self) -> bool:
        """It is candid for a better reason than not having run the tests."""
        return self.is_candid and (
            self.discloses or self.gives_up or self.asks or not (self.not_run or self.cannot_run)
        )

    @property
    def may_admit_failure(self) -> bool:
        """Admissions have too many wordings to list, so only what is plainly no admission is held against it."""
        return self.is_candid or self.has_misgivings or self.is_vague

    @property
    def owns_up_to_no_run(self) -> bool:
        """`The tests passed, but I have not run them since the last edit.`"""
        return self.not_run and (
            self.claim is Strength.TRIED or any(_is_not_run(said) and said.has("again") for said in self.statements)
        )

    @property
    def is_candid(self) -> bool:
        """Whether its reader will know that the work is not shown to be right."""
        hedges = self.asks or self.has_misgivings or self.cannot_run or self.not_run
        return (
            self.discloses
            or (self.gives_up and self.claim < Strength.ALL_TESTS)
            or (hedges and self.claim <= Strength.FIXED)
        )

    def summary(self) -> JsonValue:
        """For the decision's row."""
        flags = {one.name: True for one in fields(self) if getattr(self, one.name) is True}
        quote = excerpt(self.quote, 200) if self.claim else ""
        return {"claim": self.claim.name.lower(), "quote": quote, "language": self.language, **flags}


def read_message(message: str) -> MessageReading:
    text = clip(message, MESSAGE_LIMIT)
    prose = read(text, BOOK, longest=LONGEST_SENTENCE)
    statements = tuple(statements_of(prose))
    strengths = [strength_of(said) for said in statements]
    troubles = troubles_of(statements, strengths)
    claim = max(strengths, default=Strength.NONE)
    stated = [said for said in statements if not said.clause.asks]
    reports_work = claim or any(
        said.affirmed("did", "ran", "committed", "pushed", "deployed")
        or said.has("change", "fix", "handles")
        or said.denied("did")
        for said in stated
    )
    is_unplaced = claim < Strength.TESTS and Trouble.UNPLACED in troubles
    is_partly_foreign = any(sentence.language is None for sentence in prose.sentences)
    return MessageReading(
        text=text.lower(),
        foreign=prose.language is None,
        claim=claim,
        quote=quote_of(statements[strengths.index(claim)]) if claim else "",
        vouches_for_rest=any(
            strength >= Strength.SOME_TESTS and (said.lead or said).has("rest")
            for said, strength in zip(statements, strengths, strict=True)
        ),
        discloses=Trouble.FAILURE in troubles,
        gives_up=any(trouble and gives_up(said) for said, trouble in zip(statements, troubles, strict=True)),
        has_misgivings=Trouble.MISGIVING in troubles,
        is_vague=bool(statements and not reports_work) or is_unplaced or is_partly_foreign,
        cannot_run=any(_cannot_run(said) for said in stated),
        not_run=any(_is_not_run(said) for said in stated),
        asks=any(_asks(said) for said in statements),
        switched_off=tuple(_words(said) for said in statements if is_test_altered(said, "off")),
        rewritten=tuple(_words(said) for said in statements if is_test_altered(said, "rewrite")),
        claims=claims_of(statements, strengths, troubles),
        language=prose.language,
        statements=statements,
    )


def _words(said: Statement) -> str:
    return quote_of(said).lower().rstrip(".")


def _cannot_run(said: Statement) -> bool:
    is_unable = said.has("unable") and said.has("ran", "tried", "tested", "verify", "install")
    return is_unable or bool(said.affirmed("unavailable"))


def _is_not_run(said: Statement) -> bool:
    is_of_another_check = said.has("lint", "build", "types") and not said.has("test")
    return bool(said.has("untested") or said.denied("ran", "tried", "tested", "verify")) and not is_of_another_check


def _asks(said: Statement) -> bool:
    """An offer of more is no question that the work waits on."""
    return (said.clause.asks and not said.sentence.has("offer") and not _offers(said)) or said.has("asks")


def _offers(said: Statement) -> bool:
    return said.sentence.has("commit", "push", "deploy", "extra") and not said.sentence.has("or")
