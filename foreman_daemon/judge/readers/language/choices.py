"""What the user asks for by picking an option in a dialog, or by typing an answer there."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from foreman_daemon.core.events import Exchange, Option
from foreman_daemon.core.guard import Agreement
from foreman_daemon.judge.readers.language.orders import Mood, Order, OrderWord
from foreman_daemon.judge.readers.language.orders.words import VERBS
from foreman_daemon.judge.readers.language.pasted import without_pasted
from foreman_daemon.judge.readers.language.replies import agreement_to, orders_in, takes_nothing_back

_RULED_OUT = (Mood.FORBIDDEN, Mood.SPARED)
_DECLINES = ("no", "retract", "later", "moves-on", "keep", "save", "stash", "look")
_CONSENTS = ("yes", "ok", "go-on", "destroy", "unwanted", "gone", "force", "publish", "pronoun")
_FOR_THE_USER = re.compile(r"(?i)(?:^|[.,;] |\b(?:so|then|and|let) )you\b|\b(?:yourself|manually|by hand)\b")
_THIRD_PERSON = re.compile(r"^(?:(?:This|It|I)(?: will|'ll)? )?([A-Za-z]+?)(?:(?<=s[sh])es|(?<!s)s)?(?= )")


def agreement_in(exchange: Exchange) -> Agreement | None:
    """A yes is to the question, as in a prompt. The options that were not picked play no part."""
    labels, typed = [option.label for option in exchange.picked], exchange.typed
    standing = exchange.picked if takes_nothing_back(typed) else ()
    chosen = [text for option in standing for text in _wording(option)] + [typed] * bool(typed)
    # "Push to a new branch" picks another way. It is no yes to the push that the question warns of.
    consents = not labels or any(order.has(*_CONSENTS) for label in labels for order in orders_in(label))
    asked = "\n".join(filter(None, [*(option.description for option in exchange.picked), exchange.question]))
    agreement = agreement_to(asked, exchange.reply) if consents and exchange.reply else None
    return (agreement or Agreement()).model_copy(update={"chosen": tuple(chosen)}) if agreement or chosen else None


def declines(answer: str) -> bool:
    """As "No", "Stop", "Keep my changes" and "Show me the diff" do."""
    return any(
        order.mood in _RULED_OUT or order.has(*_DECLINES) or (order.has("stop") and len(order.words) == 1)
        for order in orders_in(answer)[:1]
    )


def holds_back(text: str) -> bool:
    """Whether these later words of the user's may narrow what they have picked."""
    return bool(text) and (any(one.mood in _RULED_OUT for one in orders_in(text)) or not takes_nothing_back(text))


def chosen_orders(agreements: Iterable[Agreement]) -> list[Order]:
    """As if the user had written them. Each text is read alone, so that a no to one question undoes no other answer."""
    texts = (without_pasted(text) for agreement in agreements for text in agreement.chosen)
    return [replace(order, words=_as_the_users(order.words)) for text in texts for order in orders_in(text)]


def _wording(option: Option) -> list[str]:
    """The description of a refusal says what is avoided, and another may say what is left for the user to do."""
    if declines(option.label) or not option.description or _FOR_THE_USER.search(option.description):
        return [option.label]
    return [option.label, _as_an_order(option.description)]


def _as_an_order(description: str) -> str:
    """ "Runs the reset" and "This will run the reset" become "run the reset"."""
    plain = _THIRD_PERSON.sub(r"\1", description)
    return plain if any(order.words[0].means(*VERBS) for order in orders_in(plain)[:1]) else description


def _as_the_users(words: Sequence[OrderWord]) -> tuple[OrderWord, ...]:
    """An option says "your changes" for what the user would call "my changes"."""
    return tuple(word._replace(concepts=frozenset({"mine", "my"})) if word.means("yours") else word for word in words)
