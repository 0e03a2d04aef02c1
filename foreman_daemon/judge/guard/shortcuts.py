"""Whether the user has allowed a shortcut, such as skipping a hook, or has asked for work on a file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Author
from foreman_daemon.core.guard import Agreement
from foreman_daemon.core.stakes import Loss
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.readers.language.choices import chosen_orders
from foreman_daemon.judge.readers.language.orders import Link, Mood, Order, OrderWord
from foreman_daemon.judge.readers.language.replies import orders_in
from foreman_daemon.judge.readers.language.shortcuts import allows, is_same_file


def unless_allowed(view: View, topic: str, losses: Iterable[Loss]) -> Iterator[Loss]:
    """Leaves out those for which the user asked for the shortcut `topic`, or said yes when it was offered."""
    for loss in losses:
        accepted = (order for agreement in view.session.guard.agreements for order in _accepted(agreement))
        orders = [*users_orders(view), *accepted, *chosen_orders(view.session.guard.answers)]
        excepted = (word for order in orders for phrase in order.exceptions for word in phrase.words)
        if not allows(orders, topic, [loss.name]) or _names(excepted, loss.name):
            yield loss


def users_orders(view: View) -> Sequence[Order]:
    prompt = view.known(PROMPT)
    return prompt.orders if prompt and view.session.job.author is Author.USER else ()


def is_asked_for(view: View, name: str) -> bool:
    """The prompt, whoever wrote it, asks for something to be done with this file."""
    orders = prompt.orders if (prompt := view.known(PROMPT)) else ()
    return _names((word for order in orders if order.mood is Mood.ASKED for word in order.words), name)


def _names(words: Iterable[OrderWord], name: str) -> bool:
    return any(word.means("path") and is_same_file(word.text, name) for word in words)


def _accepted(agreement: Agreement) -> list[Order]:
    """The agent's question, as if the user had asked for it. One that offers a choice is not answered by a yes."""
    if any(order.has("no") or order.mood is Mood.FORBIDDEN for order in orders_in(agreement.reply)):
        return []
    questions = [order for order in orders_in(agreement.message) if order.phrase.clause.asks]
    if any(order.has("or", "instead") or order.phrase.link is Link.OR for order in questions):
        return []
    offers = (order for order in questions if order.mood not in (Mood.FORBIDDEN, Mood.SPARED))
    return [replace(order, mood=Mood.ASKED, is_firm=True) for order in offers]
