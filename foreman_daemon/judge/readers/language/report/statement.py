"""A clause of a final message: what it affirms, denies and counts, and how far apart its words stand."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from foreman_daemon.judge.readers.language.reader import Clause, Hit, LineKind, Sentence, Token, TokenKind
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH, language

BOOK = "messages"
CHECKS = ("test", "lint", "types", "build", "coverage", "deploy", "install")
PREDICATES = ("pass", "fine", "fail", "fault", "fixed", "fix", "works", "done", "tried", "ran", "did")
SHORT = 4  # Words.

_TENTHS = {TokenKind.MARK: 0, TokenKind.SYLLABLE: 4}  # Of a word.
_COUNT = re.compile(r"\d{1,9}|\d{1,3}(?:,\d{3}){1,2}")


@dataclass(frozen=True, eq=False)
class Statement:
    clause: Clause
    sentence: Sentence
    hits: tuple[Hit, ...]  # The clause's, and those of the tests and tools that it names.
    concepts: frozenset[str]
    setting: frozenset[str]  # The concepts of its label, of the line that introduces it and of a short heading.
    lead: "Statement | None"  # An earlier clause that names the check which this one goes on about.
    value: int | None  # The 0 of `Failures: none`, or the number under a table's `Failed`.

    def has(self, *concepts: str) -> bool:
        return not self.concepts.isdisjoint(concepts)

    def find(self, *concepts: str) -> list[Hit]:
        return [] if self.concepts.isdisjoint(concepts) else [hit for hit in self.hits if hit.concept in concepts]

    @property
    def is_stated(self) -> bool:
        """It is no question, condition or quotation."""
        clause = self.clause
        return not (clause.asks or clause.conditional or clause.reported or self.sentence.place is LineKind.QUOTE)

    @property
    def is_about_tests(self) -> bool:
        return (self.lead or self).has("test")

    @property
    def is_earlier(self) -> bool:
        return self.has("earlier") or "earlier" in self.setting or (self.has("title") and self.words() <= 2)

    @property
    def is_habit(self) -> bool:
        """It tells what the code does: `On each push it lints, and builds.`"""
        return self.has("habit") or self.sentence.clauses[0].has("habit")

    def words(self, start: int = 0, end: int | None = None) -> float:
        return max(0, self._sizes[-1 if end is None else end] - self._sizes[start]) / 10

    def unknown_words(self, start: int = 0, end: int | None = None) -> float:
        """About how many words and names among these tokens the vocabulary does not hold."""
        known = {at for hit in self.hits for at in range(hit.start, hit.end)}
        common = language(self.sentence.language or ENGLISH).common.split()
        return sum(
            0.5 if token.kind is TokenKind.SYLLABLE else token.kind is TokenKind.WORD or token.is_name
            for at, token in enumerate(self.clause.tokens[start:end], start)
            if at not in known and token.key not in common and not is_ending(token)
        )

    def between(self, one: Hit, other: Hit, *concepts: str) -> bool:
        start, end = min(one.end, other.end), max(one.start, other.start)
        return any(not self._starting[at].isdisjoint(concepts) for at in range(start, end))

    def distance(self, one: Hit, other: Hit) -> float:
        return self.words(min(one.end, other.end), max(one.start, other.start))

    def is_last(self, hit: Hit) -> bool:
        """Little follows it, other than a number."""
        return self.words(hit.end) - sum(at >= hit.end for at in self._numbers) <= 2

    def count(self, hit: Hit) -> int | None:
        """The number that goes with `3 failed`, `failed 3` or `3 tests fail`."""
        tokens, numbers = self.clause.tokens, self._numbers
        if not numbers:
            return self.value
        before = [at for at in numbers if at < hit.end and self.words(at + 1, hit.start) <= 2][-1:]
        if before and any("and" in self._starting[at] for at in range(before[0], hit.start)):
            before = []
        after = [at for at in numbers if at >= hit.end and self.words(hit.end, at) < 1][:1]
        found = before + after if numbers[:1] == [0] or not self.is_last(hit) else after + before
        return int(tokens[found[0]].key.replace(",", "")) if found else self.value

    def _is_denied(self, hit: Hit) -> bool:
        """A negation is of this very word, and not of something else in the clause."""
        if hit.concept in ("pass", "fail", "fault") and self.count(hit) == 0:
            return True
        return hit.negated and any(self._denies(one, hit) for one in self.find("not", "not-after"))

    def _denies(self, negation: Hit, hit: Hit) -> bool:
        """Denied bad news is a claim, so that takes more: `I did not explain the failure` denies no failure."""
        if self.between(negation, hit, "and", *PREDICATES):
            return False
        if hit.concept not in ("fail", "fault"):
            return self.distance(negation, hit) <= 5
        if self.distance(negation, hit) > 3 or self.between(negation, hit, "change"):
            return False
        if negation.start >= hit.end:
            return self.distance(negation, hit) < 0.5 or self.between(negation, hit, "exists")
        has_article = self.between(negation, hit, "filler") and not self.between(negation, hit, "test")
        return not has_article and self.unknown_words(negation.end, max(negation.end, hit.start)) < 1

    def _is_doubted(self, hit: Hit) -> bool:
        """A negation ends at `and`: `it needs no mock and the suite passes`."""
        return hit.negated and not all(self.between(one, hit, "and") for one in self.find("not", "not-after"))

    def is_meant(self, hit: Hit) -> bool:
        """It is told as a fact, and not as a hope, a plan, an order or a rule."""
        hoped = any(one.start < hit.start for one in self.find("hope", "gives-up")) or self.has("hope-after")
        return (
            self.is_stated and not hoped and self.setting.isdisjoint(("hope", "hope-after", "if", "says", "gives-up"))
        )

    def affirmed(self, *concepts: str) -> list[Hit]:
        """Under a negation that is not its own, a word is neither affirmed nor denied."""
        return [] if self.concepts.isdisjoint(concepts) else [hit for hit in self._affirmed if hit.concept in concepts]

    def asserted(self, *concepts: str) -> list[Hit]:
        return [hit for hit in self.affirmed(*concepts) if self.is_meant(hit)]

    def denied(self, *concepts: str) -> list[Hit]:
        return [hit for hit in self.find(*concepts) if self.is_denied(hit)]

    def is_denied(self, hit: Hit) -> bool:
        return hit in self._denied

    @cached_property
    def _denied(self) -> frozenset[Hit]:
        return frozenset(filter(self._is_denied, self.hits))

    @cached_property
    def _affirmed(self) -> list[Hit]:
        return [hit for hit in self.hits if hit not in self._denied and not self._is_doubted(hit)]

    @cached_property
    def _sizes(self) -> list[int]:
        return [0, *accumulate(_TENTHS.get(token.kind, 10) for token in self.clause.tokens)]

    @cached_property
    def _numbers(self) -> list[int]:
        return [at for at, token in enumerate(self.clause.tokens) if is_count(token)]

    @cached_property
    def _starting(self) -> list[set[str]]:
        starting = [set[str]() for _ in self.clause.tokens]
        for hit in self.hits:
            starting[hit.start].add(hit.concept)
        return starting


def is_ending(token: Token) -> bool:
    """Japanese and Korean inflect in kana and Hangul. A Chinese character means something of its own."""
    return token.kind is TokenKind.SYLLABLE and not "\u3400" <= token.key <= "\u9fff"


def words_in(clause: Clause) -> float:
    return sum(_TENTHS.get(token.kind, 10) for token in clause.tokens) / 10


def is_count(token: Token) -> bool:
    return token.kind is TokenKind.NUMBER and _COUNT.fullmatch(token.key) is not None
