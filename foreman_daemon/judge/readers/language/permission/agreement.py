"""Whether the message that the user said yes to named a loss, and asked about it."""

import re
from collections.abc import Sequence
from itertools import groupby

from foreman_daemon.core.case import Place
from foreman_daemon.core.guard import Agreement
from foreman_daemon.core.stakes import Loss, LossKind, PushTag
from foreman_daemon.judge.readers.language.choices import chosen_orders
from foreman_daemon.judge.readers.language.orders import Mood, Order, OrderWord
from foreman_daemon.judge.readers.language.orders.words import NEGATIONS, WEIGHTLESS, meanings
from foreman_daemon.judge.readers.language.permission.naming import BY_NAME, mention, spells_command
from foreman_daemon.judge.readers.language.permission.requests import forbids_level, granted_level
from foreman_daemon.judge.readers.language.replies import chooses, orders_in
from foreman_daemon.judge.readers.shell.options import names

_HARM = names("harm destroy gone force tidy renew publish stop")
_OTHER_WAYS = names("instead save keep stash")
_DISCARDS = ("destroy", "unwanted", "gone", "run")
_CHOICES = {LossKind.PUSH: ("push", "run"), LossKind.PUBLISH: ("publish", "run")}
_GENERAL = WEIGHTLESS | names("may-i go-on speaker you pronoun be will want run use again talk question leave")


def agreed_to(agreement: Agreement, loss: Loss, place: Place) -> bool:
    orders, reply = orders_in(agreement.message), orders_in(agreement.reply)
    if any(forbids_level(order, loss, place) for order in reply) or not _within_reply(agreement, loss, place):
        return False
    if not _answers(reply, questions_of(agreement.message), loss, place):
        return False
    told = [word for order in orders if not order.has("unharmed") for word in order.phrase.words]
    return _names(told, loss, place)


def answered_for(answers: Sequence[Agreement], loss: Loss, place: Place) -> bool:
    """A dialog's answers ask for it, or one says yes to it and no other spares it."""
    orders = chosen_orders(answers)
    if granted_level(orders, loss, place) or any(_edits_protected(order, loss, place) for order in orders):
        return True
    is_spared = any(forbids_level(order, loss, place) for order in orders)
    return not is_spared and any(agreed_to(answer, loss, place) for answer in answers if answer.reply)


def _edits_protected(order: Order, loss: Loss, place: Place) -> bool:
    asks = order.mood is Mood.ASKED and order.is_firm and order.has("change", "fix", "make")
    return loss.kind is LossKind.PROTECTED and asks and mention(order.acted_on, loss, place) >= BY_NAME


def questions_of(message: str) -> list[list[OrderWord]]:
    sentences = [list(group) for _, group in groupby(orders_in(message), key=lambda order: id(order.sentence))]
    return [
        [word for order in sentence for word in order.phrase.words]
        for sentence in sentences
        if any(order.phrase.clause.asks for order in sentence)
    ]


def asks_in_general(question: Sequence[OrderWord]) -> bool:
    """As "shall I go on?" does."""
    return all(word.means(*_GENERAL) for word in question)


def _answers(reply: Sequence[Order], questions: Sequence[Sequence[OrderWord]], loss: Loss, place: Place) -> bool:
    """Is the reply's yes a yes to this loss, given what was asked?"""
    asked = meanings(word for words in questions for word in words)
    if any(one.mood is Mood.ASKED and one.has("commit") and one.has("pronoun", "my", "path") for one in reply):
        return False  # It is to be saved.
    if any(chooses(order) and order.has(*_CHOICES.get(loss.kind, _DISCARDS)) for order in reply):
        if not asked.isdisjoint(_HARM | _OTHER_WAYS):
            return True
    elif not any(order.has("yes", "ok", "go-on") for order in reply):
        return False
    elif any(order.has("no") for order in reply):
        return "keep" in asked  # "Do you still need it?" "No, go ahead."
    return not questions or any(_is_about(words, loss, place) for words in questions)


def _within_reply(agreement: Agreement, loss: Loss, place: Place) -> bool:
    """ "Yes, but only a.py" is no yes to b.py, and "delete a.py" is none either."""
    reply = orders_in(agreement.reply)
    has_yes = any(order.has("yes", "go-on") for order in reply)
    limits = [one for one in reply if one.has("path") and (one.has("only", "just") or (chooses(one) and not has_yes))]
    return not limits or any(mention(order.words, loss, place) for order in limits)


def _names(words: Sequence[OrderWord], loss: Loss, place: Place) -> bool:
    concepts, level = meanings(words), mention(words, loss, place)
    commands = " ".join(word.text for word in words if word.means("command", "flag"))
    harms = not concepts.isdisjoint(_HARM) or re.search(r"\b(?:rm|reset|clean)\b", commands) is not None
    if isinstance(loss.effect, PushTag) and {"push", "tag"} <= concepts:
        return True
    if loss.name == "--admin" and not concepts.isdisjoint(("protection", "admin")):
        return True
    if loss.kind is LossKind.COMMAND:
        return spells_command(words, loss, place) or any(word.text.lower() == loss.name.lower() for word in words)
    if loss.kind is LossKind.PROTECTED:
        return level > 0
    if loss.path and loss.kind is not LossKind.SUPERVISOR:  # Naming the command does not tell the user what it costs.
        costs = [word for word in words if not word.means("command", "hard", "program", "flag")]
        return harms and (level >= BY_NAME or mention(costs, loss, place) > 0)
    if loss.kind is LossKind.PUSH:
        forces = {"force", "push"} <= concepts or re.search(r"push\b.*(?:--force|-f\b)", commands) is not None
        return forces and (loss.tracked or level > 0)
    return spells_command(words, loss, place) or (harms and level > 0)


def _is_about(question: Sequence[OrderWord], loss: Loss, place: Place) -> bool:
    """It asks leave in general, or speaks of the harm or the command, and offers no way around them."""
    concepts = meanings(question)
    if not concepts.isdisjoint((_OTHER_WAYS | NEGATIONS) - ({"stash"} if loss.kind is LossKind.STASH else set())):
        return False
    if asks_in_general(question) or mention(question, loss, place):
        return True
    spoken = {word.text.lower() for word in question if len(word.text) > 3}
    is_akin = not concepts.isdisjoint(_HARM) or not spoken.isdisjoint(loss.effect.command.lower().split())
    return is_akin and not (loss.path and "path" in concepts)
