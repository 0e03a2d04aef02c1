"""Splits a sentence into clauses, and works out what a negation, an exception or a condition covers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from foreman_daemon.judge.readers.language.reader.lexicon import Lexicon, Match
from foreman_daemon.judge.readers.language.reader.tokens import Token, TokenKind

LIST_AHEAD = 12  # How many tokens after a comma an `or` may stand, and make it the comma of a list.
_STRONG = frozenset({";", "—", "|", "but", "but-after"})
_BREAKS = frozenset({",", ":", ";", "—", "|", "(", ")"})


class Hit(NamedTuple):
    """A concept in a clause, at `clause.tokens[start:end]`."""

    concept: str
    start: int
    end: int
    negated: bool
    excepted: bool


@dataclass(frozen=True, slots=True)
class Clause:
    text: str  # As written.
    tokens: tuple[Token, ...]
    hits: tuple[Hit, ...]
    concepts: frozenset[str]
    negated: frozenset[int]  # The indexes of the tokens that a negation covers.
    excepted: frozenset[int]
    opener: str  # What parts it from the clause before: "", a mark, "and", "but" or "so".
    asks: bool
    conditional: bool  # It is a condition, or hangs on one.
    reported: bool  # Somebody else says it.
    label: "Clause | None"  # What stands before its colon, or at the top of its column.

    def has(self, *concepts: str) -> bool:
        return not self.concepts.isdisjoint(concepts)

    def find(self, *concepts: str) -> list[Hit]:
        return [hit for hit in self.hits if hit.concept in concepts] if self.has(*concepts) else []

    def affirms(self, *concepts: str) -> bool:
        return any(not hit.negated for hit in self.find(*concepts))

    def denies(self, *concepts: str) -> bool:
        return any(hit.negated for hit in self.find(*concepts))

    def names(self, start: int = 0, end: int | None = None) -> list[str]:
        return [token.text for token in self.tokens[start:end] if token.is_name]

    def written(self, start: int = 0, end: int | None = None) -> str:
        """The text of `tokens[start:end]`."""
        some, origin = self.tokens[start:end], self.tokens[0].start
        return self.text[some[0].start - origin : some[-1].end - origin] if some else ""


class _Span(NamedTuple):
    start: int
    end: int
    opener: str


def clauses_of(line: str, tokens: list[Token], words: Lexicon, header: dict[int, Clause]) -> list[tuple[int, Clause]]:
    """Each clause with its column, which is the number of `|` before it. `header` has a table's top row."""
    starting = {match.places[0]: match for match in words.find(tokens)}
    clauses: list[tuple[int, Clause]] = []
    column = seen = 0
    for group in _groups(_spans(tokens, starting)):
        found = [[starting[at] for at in range(span.start, span.end) if at in starting] for span in group]
        concepts = [frozenset(concept for match in some for concept in match.concepts) for some in found]
        asks = "question" in concepts[-1] or any(
            token.key == "?" for token in tokens[group[-1].start : group[-1].end + 1]
        )
        supposed = reported = False
        label = None
        for index, span in enumerate(group):
            column += sum(token.key == "|" for token in tokens[seen : span.start])
            seen, own = span.start, tuple(tokens[span.start : span.end])
            label = clauses[-1][1] if span.opener == ":" and clauses else label or header.get(column)
            supposed = supposed or "if" in concepts[index]
            reported = reported or "says" in concepts[index]
            hangs = (
                index + 1 < len(group)
                and group[index + 1].opener == ","
                and _opens_with_if(found[index + 1], group[index + 1])
            )
            negated = _covered(span, found[index], "not", words.language.reach)
            excepted = _covered(span, found[index], "except", 0)
            clause = Clause(
                text=line[own[0].start : own[-1].end],
                tokens=own,
                hits=tuple(_hits(span, found[index], negated, excepted)),
                concepts=concepts[index],
                negated=negated,
                excepted=excepted,
                opener=span.opener.removesuffix("-after"),
                asks=asks,
                conditional=supposed or hangs,
                reported=reported,
                label=label,
            )
            clauses.append((column, clause))
    return clauses


def _spans(tokens: list[Token], starting: dict[int, Match]) -> Iterator[_Span]:
    def means(index: int) -> tuple[str, ...]:
        return starting[index].concepts if index in starting else ()

    inside = {place for match in starting.values() if len(match.places) > 1 for place in match.places}
    start, opener = 0, ""
    for index, token in enumerate(tokens):
        concepts = means(index)
        if token.kind is TokenKind.MARK and token.key in _BREAKS and index not in inside:
            is_list = token.key == "," and any("or" in means(at) for at in range(index, index + LIST_AHEAD))
            if token.key == "," and (is_list or "except" in means(index + 1) or _joins_names(tokens, index, starting)):
                continue
            end, resume, reason = index, index + 1, token.key
        elif reason := next((one for one in concepts if one in ("but", "so")), ""):
            end = resume = index
        elif reason := next((one for one in concepts if one in ("but-after", "so-after", "and-after")), ""):
            end = resume = starting[index].places[-1] + 1
        elif "and" in concepts and "subject" in means(starting[index].places[-1] + 1):
            end, resume, reason = index, index, "and"
        else:
            continue
        if end > start:
            yield _Span(start, end, opener)
        if end > start or opener not in _STRONG or reason == "but":
            opener = reason
        start = max(start, resume)
    end = len(tokens)
    while end > start and tokens[end - 1].key in ".!?":
        end -= 1
    if end > start:
        yield _Span(start, end, opener)


def _joins_names(tokens: list[Token], comma: int, starting: dict[int, Match]) -> bool:
    """`a.py, b.py, and c.py`, but not `I changed a.py, b.py is as it was`."""
    if not comma or not tokens[comma - 1].is_name:
        return False
    link = starting.get(comma + 1)
    name = link.places[-1] + 1 if link and "and" in link.concepts else comma + 1
    if name >= len(tokens) or not tokens[name].is_name:
        return False
    follows = starting.get(name + 1)
    is_last = name + 1 == len(tokens) or tokens[name + 1].kind is not TokenKind.WORD
    return is_last or bool(follows and "and" in follows.concepts)


def _groups(spans: Iterator[_Span]) -> list[list[_Span]]:
    """A question, a condition or a report reaches no further than a turn of the sentence."""
    groups: list[list[_Span]] = []
    for span in spans:
        if not groups or span.opener in _STRONG:
            groups.append([])
        groups[-1].append(span)
    return groups


def _opens_with_if(matches: list[Match], span: _Span) -> bool:
    return bool(matches) and matches[0].places[0] == span.start and "if" in matches[0].concepts


def _covered(span: _Span, matches: list[Match], concept: str, reach: int) -> frozenset[int]:
    """`concept` covers the rest of its clause, and `concept-after` what stands before it."""
    forward = [match.places[-1] for match in matches if concept in match.concepts]
    backward = [match.places[0] for match in matches if f"{concept}-after" in match.concepts]
    covered = set(range(forward[0] + 1, span.end)) if forward else set()
    for place in backward if reach else backward[-1:]:
        covered.update(range(max(span.start, place - reach) if reach else span.start, place))
    return frozenset(place - span.start for place in covered)


def _hits(span: _Span, matches: list[Match], negated: frozenset[int], excepted: frozenset[int]) -> Iterator[Hit]:
    for match in matches:
        places = [place - span.start for place in match.places if place < span.end]
        for concept in match.concepts:
            yield Hit(
                concept, places[0], places[-1] + 1, not negated.isdisjoint(places), not excepted.isdisjoint(places)
            )
