"""Tells a short follow-up from a new job."""

from foreman_daemon.judge.readers.language.orders import Mood, Order
from foreman_daemon.judge.readers.language.orders.words import NEGATIONS, WEIGHTLESS
from foreman_daemon.judge.readers.language.replies import orders_in
from foreman_daemon.judge.readers.shell.options import names

LONGEST = 240

# Words that agree, urge or point back, and bring no subject of their own.
_EMPTY = (
    WEIGHTLESS
    | NEGATIONS
    | names("go-on no again option one two three number pronoun other thanks fix use work later yet symbol be there")
)


def is_follow_up(prompt: str) -> bool:
    """`yes, go on` keeps the job and its facts. A new question or request does not."""
    if len(prompt) > LONGEST:
        return False
    orders = orders_in(prompt)
    if all(map(_is_empty, orders)):
        return True
    if any(map(_moves_on, orders)):
        return False
    opens = next((order for order in orders if order.concepts - {"ok", "grant"}), orders[0])
    answers = opens.phrase.words[0].means("yes", "no", "go-on") or (opens.has("yes", "go-on") and _is_empty(opens))
    asks_for_more = any(order.mood is Mood.ASKED and order.has("make") and order.has_object for order in orders)
    return answers or (any(map(_points_back, orders)) and not asks_for_more)


def _is_empty(order: Order) -> bool:
    return all(word.means(*_EMPTY) or (len(word.text) == 1 and word.text.isascii()) for word in order.phrase.words)


def _points_back(order: Order) -> bool:
    return (order.has("again") and not order.phrase.leads_with_verb) or (order.has("fix") and _is_empty(order))


def _moves_on(order: Order) -> bool:
    is_next = order.has("now") and order.has("make", "change", "talk", "look", "fix") and order.has_object
    asks = order.phrase.clause.asks and order.has("talk") and order.mood is Mood.TOLD
    return order.has("moves-on", "retract") or is_next or asks
