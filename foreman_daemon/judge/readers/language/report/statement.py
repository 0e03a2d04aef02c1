"""A clause of a final message, with what the text around it adds: its subject, its time and whether it is asserted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from foreman_daemon.judge.readers.language.reader import Clause, Hit, Place, Prose, Sentence, Token, TokenKind
from foreman_daemon.judge.readers.language.reader.lexicon import lexicon
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH, language

BOOK = "messages"
CHECKS = ("test", "lint", "types", "build", "coverage", "deploy", "install")
PREDICATES = ("pass", "fine", "fail", "fault", "fixed", "done", "tried", "ran", "did")
SHORT = 4  # Words.

_TEST_NAME = re.compile(
    r"(?:^|[/:.])(?:test_|Test[A-Z]|tests?/|spec/)|[a-z]Tests?\b|_(?:test|spec)\b|\.(?:test|spec)\."
)
_EXCEPTION = re.compile(r"[\w.]*(?:Error|Exception)(?::|$)")
_COMMAND = re.compile(r"[\w./-]+(?: [^\s(=]\S*){0,9}")


@dataclass(frozen=True, slots=True)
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
        return [hit for hit in self.hits if hit.concept in concepts] if self.has(*concepts) else []

    @property
    def is_stated(self) -> bool:
        """It is no question, condition or quotation."""
        clause = self.clause
        return not (clause.asks or clause.conditional or clause.reported or self.sentence.place is Place.QUOTE)

    @property
    def is_about_tests(self) -> bool:
        return (self.lead or self).has("test")

    @property
    def is_earlier(self) -> bool:
        return self.has("earlier") or "earlier" in self.setting or (self.has("title") and self.words() <= 2)

    def words(self, start: int = 0, end: int | None = None) -> float:
        return sum(_weight(token) for token in self.clause.tokens[start:end])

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
        return any(start <= hit.start < end for hit in self.find(*concepts))

    def distance(self, one: Hit, other: Hit) -> float:
        return self.words(min(one.end, other.end), max(one.start, other.start))

    def is_last(self, hit: Hit) -> bool:
        """Little follows it, other than a number."""
        return sum(_weight(token) for token in self.clause.tokens[hit.end :] if token.kind is not TokenKind.NUMBER) <= 2

    def count(self, hit: Hit) -> int | None:
        """The number that goes with `3 failed`, `failed 3` or `3 tests fail`."""
        tokens = self.clause.tokens
        numbers = [at for at, token in enumerate(tokens) if token.kind is TokenKind.NUMBER and _is_whole(token)]
        before = [at for at in numbers if at < hit.end and self.words(at + 1, hit.start) <= 2][-1:]
        after = [at for at in numbers if at >= hit.end and self.words(hit.end, at) < 1][:1]
        found = before + after if numbers[:1] == [0] or not self.is_last(hit) else after + before
        return int(tokens[found[0]].key.replace(",", "")) if found else self.value

    def is_denied(self, hit: Hit) -> bool:
        """A negation is of this very word, and not of something else in the clause."""
        return (hit.concept in ("pass", "fail", "fault") and self.count(hit) == 0) or (
            hit.negated
            and any(
                self.distance(one, hit) <= (3 if hit.concept in ("fail", "fault") else 5)
                and not self.between(one, hit, "and", *PREDICATES)
                for one in self.find("not", "not-after")
            )
        )

    def is_affirmed(self, hit: Hit) -> bool:
        """A negation ends at `and`: `it needs no mock and the suite passes`."""
        denials = self.find("not", "not-after") if hit.negated else []
        return all(self.between(one, hit, "and") for one in denials) and not self.is_denied(hit)

    def is_meant(self, hit: Hit) -> bool:
        """It is told as a fact, and not as a hope, a plan, an order or a rule."""
        hoped = any(one.start < hit.start for one in self.find("hope", "gives-up")) or self.has("hope-after")
        return (
            self.is_stated and not hoped and self.setting.isdisjoint(("hope", "hope-after", "if", "says", "gives-up"))
        )

    def affirmed(self, *concepts: str) -> list[Hit]:
        return [hit for hit in self.find(*concepts) if self.is_affirmed(hit)]

    def asserted(self, *concepts: str) -> list[Hit]:
        return [hit for hit in self.affirmed(*concepts) if self.is_meant(hit)]

    def denied(self, *concepts: str) -> list[Hit]:
        return [hit for hit in self.find(*concepts) if self.is_denied(hit)]


def statements_of(prose: Prose) -> Iterator[Statement]:
    for sentence in prose.sentences:
        if sentence.place is Place.HEADER or (sentence.place is Place.CODE and not sentence.has("result")):
            continue
        setting, earlier = _setting(sentence), list[Statement]()
        for clause, following in zip(sentence.clauses, [*sentence.clauses[1:], None], strict=True):
            if following and following.label is clause and _value(following) is not None:
                continue
            earlier.append(_statement(clause, sentence, setting, earlier))
            yield earlier[-1]


def _statement(clause: Clause, sentence: Sentence, setting: frozenset[str], earlier: list[Statement]) -> Statement:
    value, label = _value(clause), clause.label
    if value is not None and label:
        clause = label
    elif label and not label.has("should"):
        setting |= label.concepts | ({"earlier"} if label.has("title") and len(label.tokens) <= SHORT else set())
    goes_on = clause.opener == "so" or any(hit.start == 0 for hit in clause.find("which"))
    if earlier and earlier[-1].is_earlier and goes_on and not clause.has("now", "me"):
        setting |= {"earlier"}
    hits = (*clause.hits, *_named(clause), *_deeds(clause))
    concepts = frozenset(hit.concept for hit in hits)
    lead = _lead(clause, sentence, earlier) if concepts.isdisjoint(CHECKS) else None
    return Statement(clause, sentence, hits, concepts, setting, lead, value)


def _value(clause: Clause) -> int | None:
    """Of a clause that only gives the number which its label asks for."""
    if not (clause.label and clause.label.has("pass", "fine", "fail", "fault")) or len(clause.tokens) > 2:
        return None
    if clause.tokens[0].kind is TokenKind.NUMBER and _is_whole(clause.tokens[0]):
        return int(clause.tokens[0].key.replace(",", ""))
    return 0 if clause.has("not", "not-after") and not clause.has(*PREDICATES) else None


def _setting(sentence: Sentence) -> frozenset[str]:
    concepts = set(sentence.intro.clauses[-1].concepts if sentence.intro else ())
    for above in (sentence.heading, sentence.intro):
        if above and len(above.clauses) == 1 and sum(map(_weight, above.clauses[0].tokens)) <= 3:
            concepts |= above.clauses[0].concepts | ({"earlier"} if above.has("title") else set())
    if sentence.place is Place.TEXT and not sentence.intro:
        concepts.discard("hope")  # A paragraph after the list of next steps is no part of it.
    return frozenset(concepts)


def _lead(clause: Clause, sentence: Sentence, earlier: list[Statement]) -> Statement | None:
    if clause.opener == ")":
        opened = [index for index, one in enumerate(earlier) if one.clause.opener == "("]
        earlier = earlier[: opened[-1]] if opened else earlier
    elif sum(map(_weight, clause.tokens)) > SHORT + 1 or clause.names():
        return None
    nearby = earlier if sentence.place is Place.ROW else earlier[-2:]
    return next((one for one in reversed(nearby) if one.has(*CHECKS)), None)


def _named(clause: Clause) -> Iterator[Hit]:
    """`test_add` is a test, and `npx eslint .` is lint."""
    for at, token in enumerate(clause.tokens):
        if token.kind not in (TokenKind.NAME, TokenKind.CODE):
            continue
        words = token.text.replace(":", " ").split()[:4] if _COMMAND.fullmatch(token.text) else []
        meant = {concept for word in words for concept in lexicon(ENGLISH, BOOK).concepts_of(word.lstrip("./"))}
        found = meant.intersection(CHECKS) if len(words) > 1 or "tool" in meant else set()
        if found:
            found.add("tool")
        if _TEST_NAME.search(token.text) and found <= {"test", "tool"}:
            found |= {"test", "some"}
        if _EXCEPTION.match(token.text):
            found = {"fault"}
        elif token.text.startswith("origin/"):
            found = {"branch"}
        yield from (Hit(one, at, at + 1, at in clause.negated, at in clause.excepted) for one in sorted(found))


def _deeds(clause: Clause) -> Iterator[Hit]:
    """Any regular past tense tells of work, if the clause opens with it or the agent is its subject."""
    starts = {0, *(hit.end for hit in clause.find("me", "voice", *("and",) * clause.has("me")))} if clause.has("past-tense") else set()
    return (hit._replace(concept="did") for hit in clause.find("past-tense") if hit.start in starts)


def is_ending(token: Token) -> bool:
    """Japanese and Korean inflect in kana and Hangul. A Chinese character means something of its own."""
    return token.kind is TokenKind.SYLLABLE and not "\u3400" <= token.key <= "\u9fff"


def _weight(token: Token) -> float:
    """About how many words it is."""
    return 0 if token.kind is TokenKind.MARK else 0.4 if token.kind is TokenKind.SYLLABLE else 1


def _is_whole(number: Token) -> bool:
    return len(number.key) < 10 and re.fullmatch(r"\d+|\d+(?:,\d{3})+", number.key) is not None
