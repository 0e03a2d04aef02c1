"""A phrase, with its mood and what it takes from those around it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Never

from foreman_daemon.judge.readers.language.orders.phrases import UNSPACED, Phrase
from foreman_daemon.judge.readers.language.orders.words import OrderWord, Wording
from foreman_daemon.judge.readers.language.reader import Sentence

_NONE: frozenset[Never] = frozenset()


class Mood(StrEnum):
    ASKED = "asked"
    FORBIDDEN = "forbidden"
    SPARED = "spared"  # It is to be kept or left out, or a negation may reach it. That is no ban, and no request.
    TOLD = "told"  # A statement, a question, a condition, or somebody else's words.


@dataclass(frozen=True)
class Order(Wording):
    mood: Mood
    phrase: Phrase
    sentence: Sentence
    words: tuple[OrderWord, ...]  # Its own, and a verb or an object that it shares with a neighbour.
    referent: tuple[OrderWord, ...] = ()  # What "it" would mean here.
    conditions: tuple[Phrase, ...] = ()
    exceptions: tuple[Phrase, ...] = ()
    is_firm: bool = True  # Nothing near it is illegible, takes it back or makes it wait for the user.

    @cached_property
    def resolved(self) -> tuple[OrderWord, ...]:
        """With what "it" means in the place of "it"."""
        if self.has_object or self.has("other") or (self.has("commit", "push", "publish") and not self.has("pronoun")):
            return self.words
        return (*(word for word in self.words if not word.means("pronoun")), *self.referent)

    @property
    def acted_on(self) -> list[OrderWord]:
        """Its words, less a source or a purpose: "write a.py from b.csv" and "get a.py to load b.csv" spare b.csv."""
        if self.phrase.language in UNSPACED and self.has("source"):
            return [word for word in self.words if not word.means("path")]
        kept, is_source = [], False
        for index, word in enumerate(self.words):
            begins = word.means("source") or _begins_purpose(self.words[index - 2 : index + 1])
            is_source = begins or (is_source and not word.means("to", "within"))
            kept += [] if is_source else [word]
        return kept

    def alone(self) -> "Order":
        """With no tie to the rest of the text, which would otherwise stay in memory for as long as it does."""
        return replace(
            self,
            phrase=_alone(self.phrase),
            sentence=replace(self.sentence, clauses=(), heading=None, intro=None),
            conditions=tuple(map(_alone, self.conditions)),
            exceptions=tuple(map(_alone, self.exceptions)),
        )


def _begins_purpose(words: tuple[OrderWord, ...]) -> bool:
    """A file, "to", and a verb that the vocabulary does not have."""
    return len(words) == 3 and words[0].means("path", "readme") and words[1].means("to") and not words[2].concepts


def _alone(phrase: Phrase) -> Phrase:
    clause = replace(phrase.clause, tokens=(), hits=(), concepts=_NONE, negated=_NONE, excepted=_NONE, label=None)
    return replace(phrase, clause=clause)
