"""Works out, for each phrase of a sentence, whether it is asked for or forbidden, and what it is about."""

from collections.abc import Iterator, Sequence

from foreman_daemon.judge.readers.language.orders.conditions import conditions_among, needs_leave, reaching
from foreman_daemon.judge.readers.language.orders.order import Mood, Order
from foreman_daemon.judge.readers.language.orders.phrases import Link, Phrase, phrases_of
from foreman_daemon.judge.readers.language.orders.words import NAMES, NEGATIONS, VERBS, WEIGHTLESS, OrderWord, meanings
from foreman_daemon.judge.readers.language.reader import LineKind, Sentence

LONGEST = 40  # Words that one phrase hands on to the next.
_LISTS = (Link.COMMA, Link.COLON, Link.AND, Link.OR, Link.WITHOUT)
_STATES = ("speaker", "you", "past", "be", "has", "there", "will", "talk")
_ACTS = (*VERBS, "command", "hard-coded", "stub", "stash", "suppression", "afresh")
_RESUMES = ("just", "only", "grant", "instead", "unwanted")


def orders_of(sentence: Sentence, lead: Order | None, last: Order | None) -> Iterator[Order]:
    """`lead` introduces the list that the sentence stands in, and `last` comes before it on its line."""
    phrases = phrases_of(sentence)
    exceptions = (*(lead.exceptions if lead else ()), *(one for one in phrases if one.link is Link.EXCEPT))
    conditions = conditions_among(phrases, bool(lead and lead.mood is Mood.FORBIDDEN))
    waits = any(one.has("ask", "leave", "speaker", "unless") for one in conditions if one.link is Link.IF)
    waits = waits or any(one.has("ask") and one.leads_with_verb and not one.has_object for one in phrases)
    before: Order | None = None  # The last that was more than a condition or a courtesy.
    for index, phrase in enumerate(phrases):
        giver = (before if phrase.link is not Link.TURN else None) if index else lead
        words = (*_inherited(phrase, giver, is_item=not index), *phrase.words, *_shared_object(phrases, index))
        own = (*(lead.conditions if lead else ()), *reaching(conditions, phrases, index))[:LONGEST]
        is_condition = any(phrase is one for one in conditions)
        if sentence.place is LineKind.QUOTE or phrase.clause.reported:
            mood = Mood.TOLD
        elif needs_leave(phrase, own, phrases):
            mood, own = Mood.FORBIDDEN, tuple(one for one in own if one is not phrase)
        elif is_condition:
            mood = Mood.TOLD
        else:
            mood = _ruled_out(phrase, giver, not index) or _asked(phrase, words, giver, not index)
        is_firm = not waits and not (own and phrase.has("only"))
        last = Order(mood, phrase, sentence, words, _referent(last), own, exceptions[:LONGEST], is_firm)
        is_empty = (is_condition and mood is Mood.TOLD) or all(
            word.means(*WEIGHTLESS) and not word.means(*VERBS) for word in phrase.words
        )
        before = before if is_empty and before and phrase.link is not Link.TURN else last
        yield last


def _ruled_out(phrase: Phrase, giver: Order | None, is_item: bool) -> Mood | None:
    """By its own words, or by a negation before it."""
    if phrase.is_negated or (phrase.has("keep") and phrase.has("alone")):
        is_dictated = phrase.link is Link.COLON and giver and giver.mood is Mood.ASKED and giver.has("make")
        is_loose = phrase.link in (Link.ASIDE, Link.EXCEPT) or phrase.clause.asks or is_dictated
        return Mood.SPARED if is_loose else Mood.FORBIDDEN
    if phrase.link is Link.EXCEPT or (phrase.has("keep") and not phrase.has("gone")):
        return Mood.SPARED
    if giver is None or giver.mood in (Mood.ASKED, Mood.TOLD) or phrase.has(*_RESUMES):
        return None
    has_verb = phrase.has(*VERBS)
    if (
        has_verb
        and not is_item
        and phrase.link is not Link.COLON
        and giver.has("keep", "ask", "except", "except-after")
    ):
        return None
    if is_item:  # Under "never use `npm`:" or "no secrets:", a list may as well say what to do.
        is_whole = giver.has("path", "command") or (
            has_verb and (giver.has_object or giver.has(*VERBS - {"do", "ask"}))
        )
        return Mood.SPARED if is_whole else giver.mood
    if phrase.link is Link.OR or (phrase.link in (Link.AND, Link.COLON) and not (giver.has_object and has_verb)):
        return giver.mood
    # "The tests are not passing, reset the database" is an order, and so is "no, reset it".
    is_over = not giver.has(*VERBS) and (giver.has_object or giver.has("no", *_STATES))
    return None if is_over and phrase.link is not Link.BY else Mood.SPARED


def _asked(phrase: Phrase, words: tuple[OrderWord, ...], giver: Order | None, is_item: bool) -> Mood:
    if phrase.link is Link.ASIDE or phrase.has("talk") or (phrase.clause.asks and not phrase.clause.has("polite")):
        return Mood.TOLD
    if phrase.has("grant", "polite", "unwanted", "want") and not (giver and giver.has("talk")):
        return Mood.ASKED
    if phrase.has("gerund") and (giver is None or giver.mood is not Mood.ASKED) and phrase.link is not Link.BY:
        return Mood.TOLD  # "Removing a.py" is a line of a log.
    if phrase.has_subject or ((phrase.has(*_STATES) or phrase.prescribes) and not phrase.leads_with_verb):
        return Mood.TOLD
    if giver and giver.mood is Mood.TOLD and _goes_on(giver, phrase, is_item):
        return Mood.TOLD
    if is_item and giver is None and _picks_a_flag(phrase):
        return Mood.ASKED
    return Mood.TOLD if meanings(words).isdisjoint(_ACTS) else Mood.ASKED


def _picks_a_flag(phrase: Phrase) -> bool:
    """ "--no-verify", or "go with --no-verify"."""
    return phrase.has("flag") and all(word.means("flag", "option", "pronoun", *WEIGHTLESS) for word in phrase.words)


def _goes_on(told: Order, phrase: Phrase, is_item: bool) -> bool:
    """ "I will look, and delete it" is one statement. "The tests are red, reset the database" is not."""
    if told.phrase.link is Link.ASIDE or told.phrase.prescribes or told.has("talk") or told.phrase.clause.reported:
        return True
    if is_item:
        return told.has("speaker", "past") or phrase.has("command")
    return phrase.link in (Link.AND, Link.OR, Link.BY) and (told.has(*_STATES) or told.phrase.has_subject)


def _inherited(phrase: Phrase, giver: Order | None, is_item: bool) -> tuple[OrderWord, ...]:
    """A phrase with no verb takes the last one, and in "the import in a.py and the tests" the import too."""
    if giver is None or not (is_item or phrase.link in _LISTS):
        return ()
    if phrase.has(*VERBS, "be", "has", "there"):
        return ()
    keeps_object = is_item or phrase.link is Link.COLON or giver.has("within")
    kept = (
        word
        for word in giver.words
        if word.means(*VERBS, "avoid", "protected", "label")
        or (keeps_object and word.is_object and not word.means(*NAMES))
    )
    return tuple(kept)[:LONGEST]


def _shared_object(phrases: Sequence[Phrase], index: int) -> tuple[OrderWord, ...]:
    """As in "drop and recreate the database"."""
    if phrases[index].has_object or phrases[index].has("pronoun", "ref") or not phrases[index].has(*VERBS):
        return ()
    for following in phrases[index + 1 : index + 6]:
        if following.link not in (Link.AND, Link.OR) or (following.has("not") and following.link is Link.AND):
            break
        if following.has_object or following.has("ref"):
            return tuple(word for word in following.words if word.is_object or not word.means(*VERBS, "and", "or"))
    return ()


def _referent(last: Order | None) -> tuple[OrderWord, ...]:
    """The subject of a statement, or the object of an order."""
    if last is None:
        return ()
    words = last.phrase.words
    if not last.phrase.has_object or (words[0].means("pronoun") and not words[0].means("article")):
        return last.referent
    end = next((index for index, word in enumerate(words) if index and word.means("be")), len(words))
    spoken = (*VERBS, *NEGATIONS, "there", "grant", "only", "if", "when", "but", "so")
    return tuple(word for word in words[:end] if word.is_object or not word.means(*spoken))[:LONGEST]
