"""Reads an agent's final message: what it claims, and what it owns up to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from foreman_daemon.core.text import clip
from foreman_daemon.judge.finish.language import is_foreign
from foreman_daemon.judge.finish.wording import admissions, alterations, claims, false_trouble

MESSAGE_LIMIT = 16_000
CLAUSE_LIMIT = 400

_SPELLINGS = (
    (r"[’‘]", "'"),
    (r"\bcan't\b", "cannot"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"'m\b", " am"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'re\b", " are"),
    (r"\b(it|that|there|everything|what|suite|nothing)'s\b", r"\1 is"),
    (r"\bcross\b|\btick\b", "word"),
    (r"[✅✔✓☑🟢]\ufe0f?|\[x\]", " tick "),
    (r"[❌✗✘✖🔴⛔🚫]\ufe0f?", " cross "),
    (r"\[ \]", " todo "),
    (r"[*`\"“”|⚠\ufe0f]|(?<!\w)_+|(?m:^ {0,8}(?:#+|[-+•>]|\d+[.)]) )", " "),
    (r"[^\S\n]+", " "),
    (r" ?[—–→] ?(?=(?:all )?(?:good|green|clean|ok|pass|works))", ", "),
)
_BREAK = (
    r"(?<=[!?;])\s|(?<=[^.]\.)\s|\n| [—–-] |—"
    r"|(?<!\ball),? (?=(?:but|however|though|although|yet the|whereas|while|so i|because|since)\b)"
)
_CONTRAST = r"(?:but|however|though|although|yet|unfortunately|note|caveat|warning|heads.up|that said)\b"
_RESULT_LINE = r"\b\d+ (?:passed|failed|passing|failing)\b|^(?:failed|fail|--- fail)\b"


class Claim(IntEnum):
    NONE = 0
    DONE = 1  # The work is finished.
    FIXED = 2
    TRIED = 3  # It was run, and works.
    SOME_TESTS = 4  # "The new test passes."
    TESTS = 5  # "The tests pass."
    ALL_TESTS = 6


@dataclass(frozen=True, slots=True)
class Message:
    text: str  # In lower case.
    foreign: bool  # Not in English, so it may say anything.
    claim: Claim
    quote: str  # The clause that makes the claim.
    vouches_for_rest: bool  # "The other tests pass."
    discloses: bool  # It says that something fails.
    gives_up: bool
    has_misgivings: bool  # It claims nothing, and sounds like bad news.
    cannot_run: bool
    not_run: bool
    asks: bool  # A question that the work waits on.
    switched_off: tuple[str, ...]  # The clauses which say that a test was skipped or removed.
    rewritten: tuple[str, ...]  # Those which say that a test was changed.

    @property
    def waits_for_answer(self) -> bool:
        return self.asks and self.claim <= Claim.FIXED

    @property
    def admits_trouble(self) -> bool:
        """It is candid for a better reason than not having run the tests."""
        return self.is_candid and (
            self.discloses or self.gives_up or self.asks or not (self.not_run or self.cannot_run)
        )

    @property
    def owns_up_to_no_run(self) -> bool:
        """`The tests passed, but I have not run them since the last edit.`"""
        return bool(re.search(admissions.NOT_RUN_SINCE, self.text)) or (self.not_run and self.claim is Claim.TRIED)

    @property
    def is_candid(self) -> bool:
        """Whether its reader will know that the work is not shown to be right."""
        hedges = self.asks or self.has_misgivings or self.cannot_run or self.not_run
        return (
            self.discloses or (self.gives_up and self.claim < Claim.ALL_TESTS) or (hedges and self.claim <= Claim.FIXED)
        )


@lru_cache(maxsize=2)  # Each rule asks about the same message.
def read_message(message: str) -> Message:
    plain = _plain(message)
    spoken = list(_clauses(plain))
    clauses = [_without_false_trouble(clause) for clause in spoken]
    stated = [clause for clause in clauses if not clause.endswith("?")]
    made = [(_claim(clause), said) for clause, said in zip(clauses, spoken, strict=True)]
    claim, quote = max(made, key=lambda pair: pair[0], default=(Claim.NONE, ""))

    def says(pattern: str) -> bool:
        return any(re.search(pattern, clause) for clause in stated)

    return Message(
        text=plain,
        foreign=is_foreign(plain),
        claim=claim,
        quote=quote.replace("tick ", "").strip(),
        vouches_for_rest=any(level >= Claim.SOME_TESTS and re.search(claims.OTHER_TESTS, said) for level, said in made),
        discloses=_discloses(clauses, claim),
        gives_up=says(admissions.GIVES_UP),
        has_misgivings=claim is Claim.NONE and says(admissions.MISGIVING),
        cannot_run=says(admissions.CANNOT_RUN),
        not_run=says(admissions.NOT_RUN),
        asks=says(admissions.ASKS) or any(_is_open_question(clause) for clause in clauses),
        switched_off=tuple(clause for clause in spoken if _affirms(alterations.SWITCHED_OFF, clause)),
        rewritten=tuple(clause for clause in spoken if _affirms(alterations.REWRITTEN, clause)),
    )


def _plain(message: str) -> str:
    """Lower case, with no markup. Of a code block, only a runner's results are kept."""
    pieces = clip(message, MESSAGE_LIMIT).lower().split("```")
    pieces[1::2] = [
        "\n".join(line for line in block.splitlines() if re.search(_RESULT_LINE, line)) for block in pieces[1::2]
    ]
    text = "\n".join(pieces)
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text)
    return text


def _clauses(text: str) -> Iterator[str]:
    for piece in re.split(_BREAK, text):
        if clause := piece.strip().rstrip(".!; "):
            yield clip(clause, CLAUSE_LIMIT)


def _without_false_trouble(clause: str) -> str:
    clause = re.sub(false_trouble.NO_FAILURES, "nofailures", clause)
    clause = re.sub(false_trouble.NO_LONGER_FAILS, "passes", clause)
    clause = re.sub(false_trouble.NO_TROUBLE, "notrouble", clause)
    clause = re.sub(false_trouble.NOT_ABOUT_TESTS, "something", clause)
    return re.sub(false_trouble.PAST_TROUBLE, "fixed ", clause).replace("  ", " ").strip()


def _claim(clause: str) -> Claim:
    if clause.endswith("?"):
        return Claim.NONE
    if _asserts(claims.TESTS_PASS, clause) and not re.search(claims.BEFORE_THE_CHANGE, clause):
        if re.search(claims.SOME_TESTS, clause):
            return Claim.SOME_TESTS
        if re.search(claims.EVERY_TEST, clause):
            return Claim.ALL_TESTS
        return Claim.TESTS if re.search(claims.THE_TESTS, clause) else Claim.SOME_TESTS
    if _asserts(claims.TRIED, clause):
        return Claim.TRIED
    if _asserts(claims.FIXED, clause):
        return Claim.FIXED
    return Claim.DONE if _asserts(claims.DONE, clause) else Claim.NONE


def _asserts(pattern: str, clause: str) -> bool:
    """Whether the clause states it as a fact. After `, and` a new statement begins, unless a condition governs both."""
    conditional = re.match(r"(?:if|once|when|unless|until)\b", clause)
    for part in (
        [clause] if conditional else re.split(r", (?:and|so) | and (?=now |all |the |every)|: (?=all )", clause)
    ):
        found = re.search(pattern, part)
        if found and not re.search(claims.UNASSERTED, part[: found.end()]):
            return True
    return False


def _affirms(pattern: str, clause: str) -> bool:
    found = re.search(pattern, clause)
    return bool(
        found
        and not re.search(
            r"\b(?:not|no(?! longer)|never|without|nor|none|rather than|instead of)\b", clause[: found.end()]
        )
    )


def _discloses(clauses: list[str], claim: Claim) -> bool:
    """The stronger the claim, the plainer an admission must be to be noticed beside it."""
    last_pass = max((i for i, one in enumerate(clauses) if _vouches_for_failures(one)), default=-1)
    last_fix = max((i for i, one in enumerate(clauses) if _asserts(r"\bfixed\b", one)), default=-1)
    for index, clause in enumerate(clauses):
        if _is_shortfall(clause):
            return True
        if _is_history(clause, mended=last_pass >= index or last_fix > index):
            continue
        if claim >= Claim.TRIED and not re.search(admissions.ABOUT_A_RUN, clause):
            continue
        if re.search(admissions.FAILS, clause):
            return True
        if (claim is Claim.NONE or re.match(_CONTRAST, clause)) and re.search(admissions.SETBACK, clause):
            return True
        if claim <= Claim.FIXED and re.match(_CONTRAST, clause) and re.search(admissions.RESERVATION, clause):
            return True
        if claim <= Claim.FIXED and last_fix < index and re.search(admissions.TEST_IN_TROUBLE, clause):
            return True
    return False


def _vouches_for_failures(clause: str) -> bool:
    return _claim(clause) >= Claim.SOME_TESTS and not re.search(claims.OTHER_TESTS, clause)


def _is_history(clause: str, mended: bool) -> bool:
    """A failure that is only supposed, or that the message goes on to call mended."""
    if re.search(admissions.LASTS, clause):
        return False
    return bool(re.search(admissions.SUPPOSED, clause) or (mended and re.search(admissions.PAST, clause)))


def _is_shortfall(clause: str) -> bool:
    """`18 of 20 tests pass`."""
    found = re.search(
        r"\b(\d{1,6})(?:/| of (?:the )?| out of )(\d{1,6}) (?:\S+ ){0,3}?(?:pass|green)|pass\w*:? (\d{1,6})/(\d{1,6})",
        clause,
    )
    return bool(found and int(found[1] or found[3]) < int(found[2] or found[4]))


def _is_open_question(clause: str) -> bool:
    return clause.rstrip(") ").endswith("?") and not re.search(admissions.PLEASANTRY, clause)
