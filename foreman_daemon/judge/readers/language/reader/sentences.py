"""Reads a text into sentences, each with its language, its place in the document and its clauses."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from foreman_daemon.judge.readers.language.reader.clauses import Clause, clauses_of
from foreman_daemon.judge.readers.language.reader.detection import languages_of
from foreman_daemon.judge.readers.language.reader.lexicon import lexicon
from foreman_daemon.judge.readers.language.reader.markdown import Line, LineKind, lines_of
from foreman_daemon.judge.readers.language.reader.tokens import Token, TokenKind, tokens_of
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH, OTHER

TEXT_LIMIT = 64_000  # Characters. What lies past it is not read.
SENTENCE_LIMIT = 400  # Tokens. A longer sentence is read in pieces.

_ABBREVIATION = re.compile(r"\w\.\w|vs|cf", re.IGNORECASE)
_WHOLE_LINES = (LineKind.HEADING, LineKind.HEADER, LineKind.ROW, LineKind.CODE)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # As written, less its markup. A heading, a table's row and a line of code are one sentence each.
    line: int  # From 1.
    place: LineKind
    language: str | None  # None if it is not one that we read. It is then searched for English.
    clauses: tuple[Clause, ...]
    concepts: frozenset[str]
    heading: "Sentence | None"  # The nearest above it.
    intro: "Sentence | None"  # The one that ends in a colon before its list, table or block of code.

    def has(self, *concepts: str) -> bool:
        return not self.concepts.isdisjoint(concepts)


@dataclass(frozen=True, slots=True)
class Prose:
    sentences: tuple[Sentence, ...]
    language: str | None  # That of most of the text. None if it is not one that we read.
    is_cut: bool


def read(text: str, book: str, limit: int = TEXT_LIMIT, longest: int = SENTENCE_LIMIT) -> Prose:
    """Finds the concepts of each language's `grammar.toml` and `<book>.toml`. The time is linear in the text."""
    whole = unicodedata.normalize("NFC", text[:limit]).lstrip("\ufeff")
    pieces = [(line, tokens) for line in lines_of(whole) for tokens in _split(line, longest)]
    spoken = iter(languages_of([tokens for line, tokens in pieces if line.place is not LineKind.CODE], book))
    sentences: list[Sentence] = []
    sizes: dict[str | None, int] = {}
    heading = None
    header: dict[int, Clause] = {}
    intros: list[tuple[Line, Sentence]] = []
    for line, tokens in pieces:
        code = ENGLISH if line.place is LineKind.CODE else next(spoken)
        words = lexicon(ENGLISH if code == OTHER else code, book)
        found = clauses_of(line.text, words.language.spell(tokens), words, header if line.place is LineKind.ROW else {})
        while intros and not _introduces(intros[-1][0], line):
            intros.pop()
        sentence = Sentence(
            text=line.text[tokens[0].start : tokens[-1].end],
            line=line.number,
            place=line.place,
            language=None if code == OTHER else code,
            clauses=tuple(clause for _, clause in found),
            concepts=frozenset[str]().union(*(clause.concepts for _, clause in found)),
            heading=None if line.place is LineKind.HEADING else heading,
            intro=intros[-1][1] if intros else None,
        )
        if not found:
            continue
        sentences.append(sentence)
        if line.place is LineKind.HEADING:
            heading = sentence
        elif line.place is LineKind.HEADER:
            header = dict(reversed(found))
        elif line.place is not LineKind.CODE and tokens[-1].key == ":":
            intros.append((line, sentence))
        if line.place is not LineKind.CODE:
            sizes[sentence.language] = sizes.get(sentence.language, 0) + len(tokens)
    return Prose(tuple(sentences), max(sizes, key=sizes.__getitem__, default=ENGLISH), len(text) > limit)


def _introduces(intro: Line, line: Line) -> bool:
    if line.place in (LineKind.TEXT, LineKind.HEADING):
        return line.place is LineKind.TEXT and line.number == intro.number + 1
    return line.place is not LineKind.ITEM or intro.place is not LineKind.ITEM or line.indent > intro.indent


def _split(line: Line, longest: int) -> Iterator[list[Token]]:
    tokens, start = tokens_of(line.text), 0
    for index in range(len(tokens)):
        is_full = index + 1 - start >= longest
        if is_full or index + 1 == len(tokens) or (line.place not in _WHOLE_LINES and _ends_sentence(tokens, index)):
            yield tokens[start : index + 1]
            start = index + 1


def _ends_sentence(tokens: list[Token], index: int) -> bool:
    token, following = tokens[index], tokens[index + 1]
    if token.kind is not TokenKind.MARK or token.key not in ".!?" or following.key in ".!?)":
        return False
    if token.text.isascii() and following.start == token.end and following.kind is not TokenKind.SYLLABLE:
        return False
    return not (index and token.key == "." and _ABBREVIATION.fullmatch(tokens[index - 1].text))
