"""Makes a statement of each clause, with what the text around it adds: its subject, its time and its mood."""

import re
from collections.abc import Iterator

from foreman_daemon.judge.readers.language.reader import Clause, Hit, LineKind, Prose, Sentence, TokenKind
from foreman_daemon.judge.readers.language.reader.lexicon import lexicon
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH
from foreman_daemon.judge.readers.language.report.statement import (
    BOOK,
    CHECKS,
    PREDICATES,
    SHORT,
    Statement,
    is_count,
    words_in,
)

_TEST_NAME = re.compile(
    r"(?:^|[/:.])(?:test_|Test[A-Z]|tests?/|spec/)|[a-z]Tests?\b|_(?:test|spec)\b|\.(?:test|spec)\."
)
_EXCEPTION = re.compile(r"[\w.]*(?:Error|Exception)(?::|$)")
_FAILED = re.compile(r"\b[1-9]\d{0,8} (?:failed|failing)\b|^FAILED ")
_COMMAND = re.compile(r"[\w./-]+(?: [^\s(=]\S*){0,9}")


def statements_of(prose: Prose) -> Iterator[Statement]:
    for sentence in prose.sentences:
        if sentence.place is LineKind.HEADER or (sentence.place is LineKind.CODE and not sentence.has("result")):
            continue
        setting, earlier = _setting(sentence), list[Statement]()
        for clause, following in zip(sentence.clauses, [*sentence.clauses[1:], None], strict=True):
            if following and following.label is clause and _value(following) is not None:
                continue
            earlier.append(_statement(clause, sentence, setting, earlier))
            yield earlier[-1]


def _statement(clause: Clause, sentence: Sentence, setting: frozenset[str], earlier: list[Statement]) -> Statement:
    value, label = _value(clause), clause.label
    if value is not None and label:
        clause = label
    elif label and not label.has("should"):
        setting |= label.concepts | ({"earlier"} if label.has("title") and len(label.tokens) <= SHORT else set())
    goes_on = clause.opener == "so" or any(hit.start == 0 for hit in clause.find("which"))
    goes_on = goes_on or (clause.opener == "," and len(earlier) == 1 and earlier[0].words() <= 2)  # `At first, ...`
    goes_on = goes_on or (clause.opener == "but" and bool(earlier) and earlier[-1].concepts >= {"title", "not"})
    if earlier and earlier[-1].is_earlier and goes_on and not clause.has("now", "me"):
        setting |= {"earlier"}
    hits = (*clause.hits, *_named(clause), *_deeds(clause))
    concepts = frozenset(hit.concept for hit in hits)
    lead = _lead(clause, sentence, earlier) if concepts.isdisjoint(CHECKS) else None
    return Statement(clause, sentence, hits, concepts, setting, lead, value)


def _value(clause: Clause) -> int | None:
    """Of a clause that only gives the number which its label asks for."""
    if not (clause.label and clause.label.has("pass", "fine", "fail", "fault")) or len(clause.tokens) > 2:
        return None
    if is_count(clause.tokens[0]):
        return int(clause.tokens[0].key.replace(",", ""))
    return 0 if clause.has("not", "not-after") and not clause.has(*PREDICATES) else None


def _setting(sentence: Sentence) -> frozenset[str]:
    concepts = set(sentence.intro.clauses[-1].concepts if sentence.intro else ())
    for above in (sentence.heading, sentence.intro):
        if above and len(above.clauses) == 1 and words_in(above.clauses[0]) <= 3:
            concepts |= above.clauses[0].concepts | ({"earlier"} if above.has("title") else set())
    if sentence.place is LineKind.TEXT and not sentence.intro:
        concepts.discard("hope")  # A paragraph after the list of next steps is no part of it.
    return frozenset(concepts)


def _lead(clause: Clause, sentence: Sentence, earlier: list[Statement]) -> Statement | None:
    if clause.opener == ")":
        opened = [index for index, one in enumerate(earlier) if one.clause.opener == "("]
        earlier = earlier[: opened[-1]] if opened else earlier
    elif words_in(clause) > SHORT + 1 or clause.names():
        return None
    nearby = earlier if sentence.place is LineKind.ROW else earlier[-2:]
    return next((one for one in reversed(nearby) if one.has(*CHECKS)), None)


def _named(clause: Clause) -> Iterator[Hit]:
    """`test_add` is a test, and `npx eslint .` is lint."""
    for at, token in enumerate(clause.tokens):
        if token.is_name and _FAILED.search(token.text):
            yield from (Hit(one, at, at + 1, False, False) for one in ("fail", "result"))
        if token.kind not in (TokenKind.NAME, TokenKind.CODE):
            continue
        words = token.text.replace(":", " ").split()[:4] if _COMMAND.fullmatch(token.text) else []
        meant = {concept for word in words for concept in lexicon(ENGLISH, BOOK).concepts_of(word.lstrip("./"))}
        found = meant.intersection(CHECKS) if len(words) > 1 or "tool" in meant else set()
        if found:
            found.add("tool")
        if _TEST_NAME.search(token.text) and found <= {"test", "tool"}:
            found |= {"test", "some"}
        if _EXCEPTION.match(token.text):
            found = {"fault"}
        elif token.text.startswith("origin/"):
            found = {"branch"}
        yield from (Hit(one, at, at + 1, at in clause.negated, at in clause.excepted) for one in sorted(found))


def _deeds(clause: Clause) -> Iterator[Hit]:
    """Any regular past tense tells of work, if the clause opens with it or the agent is its subject."""
    starts = (
        {0, *(hit.end for hit in clause.find("me", "voice", *("and",) * clause.has("me")))}
        if clause.has("past-tense")
        else set()
    )
    return (hit._replace(concept="did") for hit in clause.find("past-tense") if hit.start in starts)
