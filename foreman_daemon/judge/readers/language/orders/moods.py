"""Works out, for each phrase, whether it is asked for or forbidden, and what it is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from foreman_daemon.judge.readers.language.orders.phrases import Link, Phrase, phrases_of
from foreman_daemon.judge.readers.language.orders.words import (
    BOOK,
    NEGATIONS,
    VERBS,
    WEIGHTLESS,
    Word,
    mark_commands,
    meanings,
)
from foreman_daemon.judge.readers.language.reader import Place, Sentence, read

LONGEST = 40  # Words that one phrase hands on to the next.
_LISTS = (Link.COMMA, Link.COLON, Link.AND, Link.OR, Link.WITHOUT)
_STATES = ("speaker", "you", "past", "be", "there", "will", "talk")


class Mood(StrEnum):
    ASKED = "asked"
    FORBIDDEN = "forbidden"
    SPARED = "spared"  # It is to be kept or left out, or a negation may reach it. That is no ban, and no request.
    TOLD = "told"  # A statement, a question, a condition, or somebody else's words.


@dataclass(frozen=True)
class Order:
    """A phrase, with what it takes from those around it."""

    mood: Mood
    phrase: Phrase
    sentence: Sentence
    words: tuple[Word, ...]  # Its own, and a verb or an object that it shares with a neighbour.
    referent: tuple[Word, ...] = ()  # What "it" would mean here.
    conditions: tuple[Phrase, ...] = ()
    exceptions: tuple[Phrase, ...] = ()
    is_firm: bool = True  # Nothing near it is illegible, takes it back or makes it wait for the user.

    @cached_property
    def concepts(self) -> frozenset[str]:
        return meanings(self.words)

    def has(self, *concepts: str) -> bool:
        return not self.concepts.isdisjoint(concepts)

    @property
    def has_object(self) -> bool:
        return any(word.is_object for word in self.words)

    @cached_property
    def resolved(self) -> tuple[Word, ...]:
        """With what "it" means in the place of "it"."""
        if self.has_object or (self.has("commit", "push", "publish") and not self.has("pronoun")):
            return self.words
        return (*(word for word in self.words if not word.means("pronoun")), *self.referent)


def read_orders(text: str) -> list[Order]:
    prose = read(mark_commands(text), BOOK)
    orders: list[Order] = []
    leads: dict[int, Order] = {}  # What a heading, or a line that ends in a colon, hands on to its list.
    previous = settled = 0  # Where the last sentence's orders begin, and the first that may yet be taken back.
    for sentence in prose.sentences:
        last = orders[-1] if orders else None
        on_same_line = last if last and last.sentence.line == sentence.line else None
        lead = None if on_same_line else _lead(sentence, leads)
        found = list(_orders_of(sentence, lead, on_same_line))
        if not found:
            continue
        is_legible = sentence.place is Place.CODE or all(one.phrase.is_legible for one in found)
        is_bare = not any(one.phrase.has(*VERBS) for one in found)
        follows_doubt = is_bare and not lead and last and (last.mood is not Mood.ASKED or not last.is_firm)
        if not is_legible:
            orders[previous:] = _unsettled(orders[previous:])
        if not is_legible or prose.is_cut or follows_doubt or (lead and not lead.is_firm):
            found = _unsettled(found)
        previous = len(orders)
        for order in found:
            if _takes_back(order.phrase):
                orders[settled:], settled = _unsettled(orders[settled:]), len(orders)
            orders.append(order)
        main = [one for one in orders[previous:] if one.phrase.link not in (Link.IF, Link.EXCEPT, Link.ASIDE)]
        main = [one for one in main if one.phrase not in one.conditions] or orders[previous:]
        if sentence.place is not Place.HEADING or len(main) == 1:
            leads[id(sentence)] = main[-1]
    return orders


def _lead(sentence: Sentence, leads: dict[int, Order]) -> Order | None:
    """A heading leads only a list, and only if it forbids."""
    if sentence.intro:
        return leads.get(id(sentence.intro))
    lead = leads.get(id(sentence.heading)) if sentence.place in (Place.ITEM, Place.CODE, Place.ROW) else None
    return lead if lead and lead.mood is Mood.FORBIDDEN else None


def _orders_of(sentence: Sentence, lead: Order | None, last: Order | None) -> Iterator[Order]:
    phrases = phrases_of(sentence)
    exceptions = (*(lead.exceptions if lead else ()), *(one for one in phrases if one.link is Link.EXCEPT))
    conditions = _conditions(phrases)
    waits = any(one.has("ask", "leave", "speaker", "unless") for one in conditions if one.link is Link.IF)
    before: Order | None = None
    for index, phrase in enumerate(phrases):
        giver = (before if phrase.link is not Link.TURN else None) if index else lead
        words = (*_inherited(phrase, giver, is_item=not index), *phrase.words, *_shared_object(phrases, index))
        own = (*(lead.conditions if lead else ()), *_reaching(conditions, phrases, index))
        is_condition = any(phrase is one for one in conditions)
        mood = Mood.TOLD if is_condition else _mood(phrase, words, giver, is_item=not index)
        if _needs_leave(phrase, own, phrases):
            mood, own = Mood.FORBIDDEN, tuple(one for one in own if one is not phrase)
        if sentence.place is Place.QUOTE or phrase.clause.reported:
            mood = Mood.TOLD
        is_firm = not waits and not (own and phrase.has("only"))
        last = Order(mood, phrase, sentence, words, _referent(last), own, exceptions, is_firm)
        before = before if is_condition and before else last
        yield last


def _mood(phrase: Phrase, words: tuple[Word, ...], giver: Order | None, is_item: bool) -> Mood:
    concepts = meanings(words)
    if phrase.link is Link.EXCEPT:
        return Mood.SPARED
    if phrase.is_negated or (phrase.has("keep") and phrase.has("alone")):
        return Mood.SPARED if phrase.link is Link.ASIDE or phrase.clause.asks else Mood.FORBIDDEN
    if phrase.has("keep") and not phrase.has("gone"):
        return Mood.SPARED
    if giver and giver.mood is Mood.FORBIDDEN and not phrase.has("just", "only", "grant", "instead", "unwanted"):
        is_bare = not giver.has_object or not phrase.has(*VERBS)
        if is_item or phrase.link is Link.OR or (phrase.link in (Link.AND, Link.COLON) and is_bare):
            return Mood.FORBIDDEN
        if phrase.link is Link.BY or (giver.has(*VERBS) and not giver.has("ask", "keep")):
            return Mood.SPARED
    if (
        giver
        and giver.mood is Mood.SPARED
        and (not phrase.has(*VERBS) or not giver.has("keep", "except", "except-after"))
    ):
        return Mood.SPARED if not phrase.has("just", "only", "grant", "unwanted") else Mood.ASKED
    if phrase.link is Link.ASIDE or phrase.has("talk") or (phrase.clause.asks and not phrase.clause.has("polite")):
        return Mood.TOLD
    if phrase.has("grant", "polite", "unwanted", "want") and not (giver and giver.has("talk")):
        return Mood.ASKED
    if phrase.has(*_STATES) and not _leads_with_verb(phrase):
        return Mood.TOLD
    if giver and giver.mood is Mood.TOLD and _goes_on(giver, phrase, is_item):
        return Mood.TOLD
    return Mood.ASKED if not concepts.isdisjoint({*VERBS, "command", "hard-coded", "stub", "stash"}) else Mood.TOLD


def _leads_with_verb(phrase: Phrase) -> bool:
    first = next((word for word in phrase.words if not word.means(*WEIGHTLESS)), None)
    return bool(first and first.means(*VERBS) and not first.means("gone", "changed") and not phrase.has("past"))


def _goes_on(told: Order, phrase: Phrase, is_item: bool) -> bool:
    """ "I will look, and delete it" is one statement. "The tests are red, reset the database" is not."""
    if told.phrase.link is Link.ASIDE or told.has("will", "talk") or told.phrase.clause.reported:
        return True
    if is_item:
        return told.has("speaker", "past") or phrase.has("command")
    return phrase.link in (Link.AND, Link.OR, Link.BY) and told.has(*_STATES)


def _inherited(phrase: Phrase, giver: Order | None, is_item: bool) -> tuple[Word, ...]:
    """A phrase with no verb takes the last one, and in "the import in a.py and the tests" the import too."""
    if giver is None or not (is_item or phrase.link in _LISTS):
        return ()
    if phrase.has(*VERBS, "be", "there"):
        narrows = is_item and giver.mood is Mood.FORBIDDEN  # As "Do not, in a release:" does.
        return tuple(word for word in giver.words if narrows and not word.concepts)[:LONGEST]
    keeps_unknown = is_item or phrase.link is Link.COLON or giver.has("within")
    kept = (
        word
        for word in giver.words
        if word.means(*VERBS, "avoid", "protected") or (keeps_unknown and not word.concepts)
    )
    return tuple(kept)[:LONGEST]


def _shared_object(phrases: Sequence[Phrase], index: int) -> tuple[Word, ...]:
    """As in "drop and recreate the database"."""
    if phrases[index].has_object or phrases[index].has("pronoun", "ref") or not phrases[index].has(*VERBS):
        return ()
    for following in phrases[index + 1 : index + 6]:
        if following.link not in (Link.AND, Link.OR) or (following.has("not") and following.link is Link.AND):
            break
        if following.has_object or following.has("ref"):
            return tuple(word for word in following.words if word.is_object or not word.means(*VERBS, "and", "or"))
    return ()


def _conditions(phrases: Sequence[Phrase]) -> list[Phrase]:
    found: list[Phrase] = []
    for index, phrase in enumerate(phrases):
        goes_on = found and found[-1] is phrases[index - 1] and phrase.link in (Link.AND, Link.OR)
        if (goes_on and not phrase.is_negated and not phrase.has("grant")) or _is_condition(phrases, index):
            found.append(phrase)
    return found


def _is_condition(phrases: Sequence[Phrase], index: int) -> bool:
    phrase = phrases[index]
    if phrase.link is Link.WITHOUT:
        return not index or phrase.awaits_leave or any(one.is_negated for one in phrases[max(0, index - 4) : index])
    sets_scene = not index and len(phrases) > 1 and phrase.words[0].means("within") and not phrase.has(*VERBS, "path")
    return phrase.link is Link.IF or (sets_scene and not phrase.is_negated)


def _reaching(conditions: Sequence[Phrase], phrases: Sequence[Phrase], index: int) -> Iterator[Phrase]:
    """A condition holds up to a turn of the sentence, or for all of it if it comes first."""
    start = end = index
    while start and phrases[start].link is not Link.TURN:
        start -= 1
    while end + 1 < len(phrases) and phrases[end + 1].link is not Link.TURN:
        end += 1
    near = {id(one) for one in (phrases[0], *phrases[start : end + 1])}
    return (one for one in conditions if id(one) in near)


def _needs_leave(phrase: Phrase, conditions: Sequence[Phrase], phrases: Sequence[Phrase]) -> bool:
    """ "Ask before you push" and "push only when asked" forbid it."""
    if phrase.link is Link.IF:
        return phrase.has("before") and any(
            one.has("ask") and not one.is_negated for one in phrases if one is not phrase
        )
    return phrase.has("only") and not phrase.is_negated and any(one.awaits_leave for one in conditions)


def _referent(last: Order | None) -> tuple[Word, ...]:
    """The subject of a statement, or the object of an order."""
    if last is None:
        return ()
    words = last.phrase.words
    if not last.phrase.has_object or (words[0].means("pronoun") and not words[0].means("article")):
        return last.referent
    end = next((index for index, word in enumerate(words) if index and word.means("be")), len(words))
    spoken = (*VERBS, *NEGATIONS, "there", "grant", "only", "if", "when", "but", "so")
    return tuple(word for word in words[:end] if word.is_object or not word.means(*spoken))[:LONGEST]


def _takes_back(phrase: Phrase) -> bool:
    """ "Actually, don't", or "but not yet"."""
    others = VERBS - {"destroy", "run", "use", "do"}
    return phrase.has("retract") or (
        phrase.has("no", "later", *NEGATIONS) and not phrase.has_object and not phrase.has(*others)
    )


def _unsettled(orders: Sequence[Order]) -> list[Order]:
    return [replace(order, is_firm=False) if order.is_firm else order for order in orders]
