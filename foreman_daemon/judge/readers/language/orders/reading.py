"""Reads a text into orders: what a list takes from its lead, and what a later sentence takes back."""

import re
from collections.abc import Sequence
from dataclasses import replace

from foreman_daemon.judge.readers.language.orders.moods import orders_of
from foreman_daemon.judge.readers.language.orders.order import Mood, Order
from foreman_daemon.judge.readers.language.orders.phrases import VERB_LAST, Link, Phrase
from foreman_daemon.judge.readers.language.orders.words import BOOK, NEGATIONS, VERBS, mark_commands
from foreman_daemon.judge.readers.language.reader import LineKind, Sentence, read

# An agent puts this tag on one of the options that it offers, and it comes back with the user's pick.
_RECOMMENDED = re.compile(
    r"(?i) ?[(（](?:recommended|recomendad[oa]|recommandée?|empfohlen|рекомендуется|"
    r"推[荐薦奨]|建[议議]|おすすめ|권장|추천)[)）]"
)


def read_orders(text: str) -> list[Order]:
    prose = read(mark_commands(_RECOMMENDED.sub("", text)), BOOK)
    orders: list[Order] = []
    leads: dict[int, Order] = {}  # What a heading, or a line that ends in a colon, hands on to its list.
    header: Order | None = None  # The top of the first column of the last table.
    previous = settled = 0  # Where the last sentence's orders begin, and the first that may yet be taken back.
    for sentence in prose.sentences:
        last = orders[-1] if orders else None
        on_same_line = last if last and last.sentence.line == sentence.line else None
        lead = None if on_same_line else _lead(sentence, leads, header)
        found = list(orders_of(sentence, lead, on_same_line))
        if not found:
            continue
        is_legible = sentence.place is LineKind.CODE or all(one.phrase.is_legible for one in found)
        is_bare = not any(one.phrase.has(*VERBS) for one in found)
        follows_doubt = is_bare and not lead and last and (last.mood is not Mood.ASKED or not last.is_firm)
        if not is_legible:
            orders[previous:] = _unsettled(orders[previous:])
        only_tells = sentence.language in VERB_LAST and found[-1].mood is Mood.TOLD  # Its ending sets its mood.
        if not is_legible or prose.is_cut or follows_doubt or only_tells or (lead and not lead.is_firm):
            found = _unsettled(found)
        previous = len(orders)
        for order in found:
            if _takes_back(order.phrase):
                orders[settled:], settled = _unsettled(orders[settled:]), len(orders)
            orders.append(order)
        main = [one for one in orders[previous:] if one.phrase.link not in (Link.EXCEPT, Link.ASIDE)]
        main = [one for one in main if not (one.phrase.clause.opener == "(" and one.has("no"))]  # "(No Jest):"
        main = [one for one in main if all(one.phrase is not other for other in one.conditions)] or orders[previous:]
        if sentence.place is LineKind.HEADER:
            header = found[0]
        elif sentence.place is not LineKind.HEADING or len(main) == 1:
            leads[id(sentence)] = main[-1]
    return orders


def _lead(sentence: Sentence, leads: dict[int, Order], header: Order | None) -> Order | None:
    """A heading leads only a list, and only if it forbids."""
    if sentence.place is LineKind.ROW and header and header.mood is Mood.FORBIDDEN:
        return header
    intro = leads.get(id(sentence.intro))
    opens_section = sentence.intro and sentence.heading and sentence.intro.line <= sentence.heading.line + 2
    if sentence.intro and not (intro and intro.mood is Mood.TOLD and opens_section and intro.has("article")):
        return intro
    lead = leads.get(id(sentence.heading)) if sentence.place in (LineKind.ITEM, LineKind.CODE, LineKind.ROW) else None
    return lead if lead and lead.mood is Mood.FORBIDDEN else intro


def _takes_back(phrase: Phrase) -> bool:
    """ "Actually, don't", or "but not yet"."""
    others = VERBS - {"destroy", "run", "use", "do"}
    return phrase.has("retract") or (
        phrase.has("no", "later", *NEGATIONS) and not phrase.has_object and not phrase.has(*others)
    )


def _unsettled(orders: Sequence[Order]) -> list[Order]:
    return [replace(order, is_firm=False) if order.is_firm else order for order in orders]
