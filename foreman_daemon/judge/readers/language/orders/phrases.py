"""Cuts clauses into phrases, each with one thing to do or one condition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from foreman_daemon.judge.readers.language.orders.words import (
    NAMES,
    NEGATIONS,
    THINGS,
    VERBS,
    WEIGHTLESS,
    OrderWord,
    Wording,
    is_path,
    words_of,
)
from foreman_daemon.judge.readers.language.reader import Clause, LineKind, Sentence
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH, language

VERB_LAST = ("ja", "ko")  # Their conjunctions end a phrase, and do not begin one.
VERB_FIRST = ("en", "es", "pt", "fr")
UNSPACED = (*VERB_LAST, "zh")


class Link(StrEnum):
    """What joins a phrase to the one before it."""

    TURN = "turn"  # Nothing carries over.
    COMMA = ","
    COLON = ":"
    AND = "and"
    OR = "or"
    BY = "by"
    ASIDE = "aside"  # A purpose, a reason or a description, and never an order.
    IF = "if"
    WITHOUT = "without"
    EXCEPT = "except"


@dataclass(frozen=True)
class Phrase(Wording):
    words: tuple[OrderWord, ...]
    link: Link
    clause: Clause
    language: str | None

    @property
    def is_negated(self) -> bool:
        return self.has(*NEGATIONS)

    @property
    def is_known(self) -> bool:
        """Every word of it is."""
        return all(word.concepts for word in self.words) and not self.has("symbol")

    @property
    def is_legible(self) -> bool:
        """Enough of it is known to be sure of its language, so a negation in it would have been seen."""
        if self.is_known or self.language is None or self.has("symbol"):
            return self.is_known
        if self.words[0].means(*VERBS) or (self.language in UNSPACED and any(map(_is_syllabic, self.words))):
            return True
        spoken = [word for word in self.words if not word.means(*NAMES, "ok", "yes", "number", "ref")]
        return 3 * sum(bool(word.concepts) or word.text.lower() in _common(self.language) for word in spoken) > len(
            spoken
        )

    @property
    def leads_with_verb(self) -> bool:
        first = next((word for word in self.words if not word.means(*WEIGHTLESS)), None)
        return bool(first and first.means(*VERBS) and not first.means("gone", "changed") and not self.has("past"))

    @property
    def has_subject(self) -> bool:
        """It begins with a noun, in a language whose orders begin with the verb."""
        first = next((word for word in self.words if not word.means("and", "or", "but", "so")), self.words[0])
        return self.language in VERB_FIRST and first.means("article", "pronoun") and self.has(*VERBS)

    @property
    def prescribes(self) -> bool:
        """It says what something else will or should do."""
        first = next((word for word in self.words if not word.means("and", "or", "but", "so")), self.words[0])
        has_subject = (first.is_object or first.means("article", "pronoun")) and self.language not in UNSPACED
        return self.has("will") or (self.has("must") and has_subject)

    @property
    def awaits_leave(self) -> bool:
        """As a condition, it is the user's word: "unless I ask", "without approval"."""
        return self.has("ask", "leave")


def phrases_of(sentence: Sentence) -> list[Phrase]:
    if sentence.place is LineKind.CODE:
        text = re.split(r"\s(?:#|—|- )", sentence.text.replace("`", "").removeprefix("$ "), maxsplit=1)[0].strip()
        word = OrderWord(text or sentence.text, frozenset({"path" if is_path(text) else "command"}))
        return [Phrase((word,), Link.TURN, sentence.clauses[0], ENGLISH)]
    return [
        Phrase(tuple(words), link, clause, sentence.language)
        for clause in sentence.clauses
        for link, words in _split(list(words_of(clause)), _opening(clause), sentence.language)
        if any(not word.means("and", "or", "comma") or word.means("not") for word in words)
    ]


def _opening(clause: Clause) -> Link:
    if clause.opener == "but" and not clause.has(*VERBS, *NEGATIONS, "be", "has") and clause.names():
        return Link.EXCEPT  # "Every file but a.py".
    return {",": Link.COMMA, ":": Link.COLON, "and": Link.AND}.get(clause.opener, Link.TURN)


def _split(words: list[OrderWord], link: Link, code: str | None) -> Iterator[tuple[Link, list[OrderWord]]]:
    start = 0
    for index, word in enumerate(words):
        before, after = words[index - 1] if index else None, words[index + 1] if index + 1 < len(words) else None
        closes = word.means("when-after") or (code in VERB_LAST and word.means("if"))
        if closes or word.means("except-after") or (code in UNSPACED and word.means("before")):
            yield Link.EXCEPT if word.means("except-after") else Link.IF, words[start : index + 1]
            start = index + 1
            continue
        found = None if code in VERB_LAST else _link(before, word, after)
        if (link in (Link.IF, Link.WITHOUT) and index > start and found in (Link.ASIDE, Link.BY)) or (
            found is Link.ASIDE and word.means("to") and _sets_a_value(words[start], words[index + 1 : index + 3])
        ):
            found = None
        elif link is Link.IF and index > start + 2 and word.means("grant"):
            found = Link.COMMA  # "If it is in the way you can delete it."
        if found and all(one.means("and", "or", "comma", "but", "so", "except") for one in words[start:index]):
            link = found
        elif found:
            yield link, words[start:index]
            start, link = index, found
    yield link, words[start:]


def _sets_a_value(verb: OrderWord, following: list[OrderWord]) -> bool:
    """In "set large to fern in a.yml", `fern` is no verb."""
    is_placed = len(following) == 2 and not following[0].concepts and following[1].means("within")
    return is_placed and verb.means("change", "adjust", "rename")


def _link(before: OrderWord | None, word: OrderWord, after: OrderWord | None) -> Link | None:
    if word.means("if", "when", "before") and (after or not word.means("yes")):
        return Link.IF
    for link in (Link.EXCEPT, Link.WITHOUT, Link.ASIDE):
        if word.means(link):
            return link
    if before is None or after is None:
        return None
    if word.means("and", "or", "comma"):
        is_list = before.means(*NAMES, "comma") and after.means(*NAMES, "and", "or")
        return None if is_list else Link.AND if word.means("and") else Link.OR
    if word.means("by") and after.means(*VERBS, "command"):
        return Link.BY
    if (
        word.means("that")
        and not before.means(*VERBS, "within", "to", "all")
        and after.concepts.isdisjoint(THINGS | NAMES)
    ):
        return Link.ASIDE  # "A script that ...", but not "delete that file".
    is_purpose = (after.means(*VERBS) and not after.is_object) or not (before.concepts or after.concepts)
    if word.means("to") and is_purpose:
        return Link.ASIDE
    return Link.TURN if word.means("but") else None


def _is_syllabic(word: OrderWord) -> bool:
    return word.text >= "\u3005"


@cache
def _common(code: str) -> frozenset[str]:
    return frozenset(language(code).common.split())
