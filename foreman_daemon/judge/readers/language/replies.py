"""Reads the user's answer to the agent's question."""

import re
from collections.abc import Sequence
from functools import lru_cache

from foreman_daemon.core.guard import Agreement
from foreman_daemon.judge.readers.language.orders import Link, Mood, Order, read_orders
from foreman_daemon.judge.readers.language.orders.words import VERBS, WEIGHTLESS
from foreman_daemon.judge.readers.shell.options import names

LONGEST_REPLY = 800  # A longer one is a new prompt, and grants only what it asks for.

_OPTION = re.compile(r"(?im)^[^\w\n]*(?:option )?([1-9a-d])[.):、]\W*(.*)")
_NUMBERS = {"one": "1", "two": "2", "three": "3"}
_AGREES = names("yes ok go-on")
_CHOICES = names("destroy unwanted gone push publish run")
_HEDGES = names("later retract instead save stash first moves-on")
_STOPPABLE = names("hooks process tests supervisor program path")
_COURTESY = WEIGHTLESS | _AGREES | names("pronoun thanks")


def agreement_to(message: str, reply: str) -> Agreement | None:
    """Picking one of the message's numbered options is a yes to that one alone."""
    if len(reply) > LONGEST_REPLY:
        return None
    options = {label.lower(): text for label, text in _OPTION.findall(message)}
    if option := options.get(_picked(reply)):
        preamble = re.sub("[?？]", ".", _OPTION.split(message, maxsplit=1)[0]).rstrip(":： \n")
        return Agreement(message=f"{preamble}\n\n{re.sub(r'[.。] ', ', ', option).rstrip('.。')}?", reply="yes")
    return Agreement(message=message, reply=reply) if is_yes(reply) else None


@lru_cache(maxsize=16)
def orders_in(text: str) -> tuple[Order, ...]:
    return tuple(read_orders(text))


def is_yes(reply: str) -> bool:
    """Some phrase agrees, and each of the others is known to take nothing back."""
    orders = orders_in(reply)
    agreeing = [index for index, order in enumerate(orders) if _agrees(order) or chooses(order)]
    if not agreeing or not all(_is_harmless(orders, index, agreeing) for index in range(len(orders))):
        return False
    only_hears = all(orders[index].concepts & (_AGREES | _CHOICES) == {"ok"} for index in agreeing)
    return not only_hears or not any(one.has("thanks", *VERBS) and not _adds(one) for one in orders)


def takes_nothing_back(text: str) -> bool:
    """For what the user adds to a yes while the agent works."""
    orders = orders_in(text)
    return all(_is_harmless(orders, index, ()) for index in range(len(orders)))


def chooses(order: Order) -> bool:
    """ "Discard it" answers even a question that offers two ways."""
    if order.phrase.has("unwanted") and order.phrase.has(*VERBS - {"unwanted"}, "command"):
        return False  # "I do not need the reset."
    is_known = order.phrase.is_known and not order.has("tests", "stop", "skip")
    return order.mood is Mood.ASKED and order.has(*_CHOICES) and is_known


def _agrees(order: Order) -> bool:
    phrase = order.phrase
    is_plain = all(word.means(*_COURTESY) for word in phrase.words)
    return phrase.has(*_AGREES) and is_plain and not phrase.clause.asks and order.mood is not Mood.SPARED


def _is_harmless(orders: Sequence[Order], index: int, agreeing: Sequence[int]) -> bool:
    order, phrase = orders[index], orders[index].phrase
    if order.conditions or phrase.link is Link.IF or not phrase.is_legible:
        return False
    if phrase.has(*_HEDGES) and not (chooses(order) and order.has("stash")):
        return False
    if phrase.clause.asks:
        return order.mood is Mood.ASKED and phrase.clause.has("polite")
    if phrase.has("no"):  # "No, go ahead" answers "do you still need it?".
        return index + 1 in agreeing and orders[index + 1].sentence is order.sentence
    if order.mood in (Mood.FORBIDDEN, Mood.SPARED):  # What it names is then spared.
        return phrase.is_known and phrase.has("path", "commit", "push", "tests", "readme", "ask")
    if index in agreeing or phrase.has("junk") or all(word.means(*_COURTESY) for word in phrase.words):
        return True
    if phrase.has("stop", "skip", "renew") and not phrase.has(*_STOPPABLE):
        return False  # "Yes, stop."
    if order.mood is Mood.ASKED and not phrase.has("speaker", "unwanted") and (phrase.has(*VERBS) or phrase.is_known):
        return not phrase.has("but") or phrase.has("only")
    is_a_reason = any(later > index and orders[later].phrase.has("so") for later in agreeing)
    return is_a_reason or (phrase.is_known and phrase.has("only", "just") and phrase.has("path"))


def _adds(order: Order) -> bool:
    """ "OK, use a merge" proposes another way, and "OK, and run the tests" does not."""
    return not order.has("thanks") and (order.has("also", "and") or order.phrase.link in (Link.AND, Link.OR))


def _picked(reply: str) -> str:
    if re.fullmatch(r"[ (#]*[a-dA-D][.!) ]*", reply):
        return reply.strip(" (#.!)").lower()
    if len(reply) > 40 or re.search("[?？]", reply):
        return ""
    words = [word for order in orders_in(reply) for word in order.phrase.words]
    picks = [word for word in words if word.means(*_NUMBERS) or not word.means(*_COURTESY, "option")]
    if len(picks) != 1:
        return ""
    return next((number for name, number in _NUMBERS.items() if picks[0].means(name)), picks[0].text.lower())
