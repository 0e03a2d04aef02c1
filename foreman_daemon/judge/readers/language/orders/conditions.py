"""Finds the conditions in a sentence, and how far each one reaches."""

from collections.abc import Iterator, Sequence

from foreman_daemon.judge.readers.language.orders.phrases import Link, Phrase
from foreman_daemon.judge.readers.language.orders.words import VERBS


def conditions_among(phrases: Sequence[Phrase], is_forbidden: bool) -> list[Phrase]:
    """`is_forbidden` if the sentence stands in a list of what not to do."""
    found: list[Phrase] = []
    for index, phrase in enumerate(phrases):
        if phrase.link is Link.WITHOUT:  # In "fix it without touching a.py", it is a ban instead.
            is_forbidden = is_forbidden or any(one.is_negated for one in phrases[max(0, index - 4) : index])
            is_condition = (not index and not phrase.has("change")) or phrase.awaits_leave or is_forbidden
        elif found and found[-1] is phrases[index - 1] and phrase.link in (Link.AND, Link.OR):
            is_condition = not phrase.is_negated and not phrase.has("grant")
        else:
            is_condition = phrase.link is Link.IF or (not index and len(phrases) > 1 and _sets_scene(phrase))
        if is_condition:
            found.append(phrase)
    return found


def reaching(conditions: Sequence[Phrase], phrases: Sequence[Phrase], index: int) -> Iterator[Phrase]:
    """A condition holds up to a turn of the sentence, or to its end if it comes before what hangs on it."""
    start = end = index
    while start and phrases[start].link is not Link.TURN:
        start -= 1
    while end + 1 < len(phrases) and phrases[end + 1].link is not Link.TURN:
        end += 1
    opening = (one for at, one in enumerate(phrases[:start]) if not at or _opens_clause(one, phrases[at - 1]))
    near = {id(one) for one in (*opening, *phrases[start : end + 1])}
    return (one for one in conditions if id(one) in near)


def needs_leave(phrase: Phrase, conditions: Sequence[Phrase], phrases: Sequence[Phrase]) -> bool:
    """ "Ask before you push" and "push only when asked" forbid it."""
    if phrase.link is Link.IF and phrase.has("before"):
        return any(
            one.has("ask") and one.leads_with_verb and not one.is_negated for one in phrases if one is not phrase
        )
    if phrase.has("ask") and phrase.has("first") and phrase.leads_with_verb:
        return not phrase.has_object
    return phrase.has("only") and not phrase.is_negated and any(one.awaits_leave for one in conditions)


def _opens_clause(phrase: Phrase, before: Phrase) -> bool:
    return phrase.clause is not before.clause and phrase.clause.opener != ","


def _sets_scene(phrase: Phrase) -> bool:
    """As "in CI" or "with --dry-run" does."""
    return phrase.words[0].means("within", "by") and not phrase.has(*VERBS, "path") and not phrase.is_negated
