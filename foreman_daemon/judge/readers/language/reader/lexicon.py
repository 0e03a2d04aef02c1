"""Finds a vocabulary's phrases among tokens. The leftmost wins, then the longest, and it hides those inside it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from foreman_daemon.judge.readers.language.reader.tokens import Token, TokenKind, tokens_of
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH, GRAMMAR, Entry, Language, entries, language

GAP_WORDS, GAP_SYLLABLES = 4, 10  # The most that `…` stands for.

_PIECE = re.compile(r"[*$#@…]|[^*$#@…\s]+|\s")
_HANGUL = re.compile(r"[\uac00-\ud7a3]")


class Match(NamedTuple):
    concepts: tuple[str, ...]
    places: tuple[int, ...]  # The indexes of its tokens.


@dataclass(slots=True)
class _Node:
    """A step in a tree of phrases. A key is a word, `stem*`, `*ending`, `#`, `@`, `…` or `$`."""

    next: dict[str, "_Node"] = field(default_factory=dict)
    concepts: tuple[str, ...] = ()
    layer: int = 0
    stems: tuple[int, ...] = ()  # The lengths of the stems and endings in `next`.
    endings: tuple[int, ...] = ()


class Lexicon:
    def __init__(self, tongue: Language, *layers: Iterable[Entry]) -> None:
        """Where two layers have the same phrase, the first one's meaning holds."""
        self.language, self._root = tongue, _Node()
        for layer, some in enumerate(layers):
            for entry in some:
                self._add(entry, layer)

    def find(self, tokens: list[Token]) -> list[Match]:
        matches, taken = [], set[int]()
        for index in range(len(tokens)):
            if index not in taken and (found := list(self._walk(self._root, tokens, index, (), 0, taken))):
                node, places, _ = max(found, key=_length) if len(found) > 1 else found[0]
                matches.append(Match(node.concepts, places))
                taken.update(places)
        return matches

    def concepts_of(self, word: str) -> tuple[str, ...]:
        """For what stands in backticks, such as the name of a tool."""
        node = self._root.next.get(word.lower())
        return node.concepts if node else ()

    def _add(self, entry: Entry, layer: int) -> None:
        node = self._root
        for key in keys_of(entry.phrase, self.language):
            if len(key) > 1 and key[-1] == "*" and len(key) - 1 not in node.stems:
                node.stems += (len(key) - 1,)
            elif len(key) > 1 and key[0] == "*" and len(key) - 1 not in node.endings:
                node.endings += (len(key) - 1,)
            node = node.next.get(key) or node.next.setdefault(key, _Node())
        if not node.concepts or (node.layer == layer and entry.concept not in node.concepts):
            node.concepts, node.layer = (*node.concepts, entry.concept), layer

    def _walk(
        self, node: _Node, tokens: list[Token], index: int, places: tuple[int, ...], letters: int, taken: set[int]
    ) -> Iterator[tuple[_Node, tuple[int, ...], int]]:
        """Each phrase that goes on from `node` at `index`, with how many letters it spells out."""
        if index >= len(tokens) or index in taken:
            return
        for key, weight in _keys(node, tokens, index, is_first=not places):
            if (child := node.next.get(key)) is None:
                continue
            here, spelled = (*places, index), letters + weight
            if child.concepts:
                yield child, here, spelled
            if "$" in child.next and not _is_joined(tokens, index + 1):
                yield child.next["$"], here, spelled + 1
            if child.next:
                yield from self._walk(child, tokens, index + 1, here, spelled, taken)
            if gap := child.next.get("…"):
                most = GAP_SYLLABLES if tokens[index].kind is TokenKind.SYLLABLE else GAP_WORDS
                for later in range(index + 1, min(index + most + 2, len(tokens))):
                    yield from self._walk(gap, tokens, later, here, spelled, taken)
                    if tokens[later].kind is TokenKind.MARK:
                        break


@cache
def lexicon(code: str, book: str) -> Lexicon:
    """English terms turn up in every language. English grammar is safe to add only to another script."""
    own = language(code)
    borrowed = () if code == ENGLISH else (book,) if own.script == "latin" else (GRAMMAR, book)
    return Lexicon(
        own,
        [*entries(code, GRAMMAR), *entries(code, book)],
        [entry for name in borrowed for entry in entries(ENGLISH, name)],
    )


def keys_of(phrase: str, tongue: Language) -> list[str]:
    keys: list[str] = []
    pieces = ["", *_PIECE.findall(phrase), ""]
    for before, piece, after in zip(pieces, pieces[1:], pieces[2:], strict=False):
        if piece in "$#@…":
            keys.append(piece)
        elif piece != "*" and not piece.isspace():
            words = [token.text.lower() if token.is_name else token.key for token in tongue.spell(tokens_of(piece))]
            words[0] = f"*{words[0]}" if before == "*" else words[0]
            words[-1] = f"{words[-1]}*" if after == "*" else words[-1]
            keys += words
    return keys


def _length(found: tuple[_Node, tuple[int, ...], int]) -> tuple[int, int, int]:
    """The most tokens, then the smallest gap, then the most letters."""
    _, places, letters = found
    return len(places), places[0] - places[-1], letters


def _keys(node: _Node, tokens: list[Token], index: int, is_first: bool) -> list[tuple[str, int]]:
    """The keys that a token answers to, each with a weight that prefers a whole word to a stem."""
    kind, key = tokens[index].kind, tokens[index].key
    if kind is TokenKind.WORD:
        size = len(key)
        return [
            (key, 2 * size + 1),
            *[(f"{key[:stem]}*", 2 * stem) for stem in node.stems if stem <= size],
            *[(f"*{key[-ending:]}", ending) for ending in node.endings if ending <= size],
        ]
    if kind is TokenKind.SYLLABLE and is_first and _HANGUL.match(key):
        return [(f"*{key}", 1)] if _is_joined(tokens, index) else [(key, 2), (f"*{key}", 1)]
    if kind is TokenKind.NAME:
        return [(tokens[index].text.lower(), 2), (key, 1)]
    return [(key, 2), ("#", 1)] if kind is TokenKind.NUMBER else [(key, 2)]


def _is_joined(tokens: list[Token], index: int) -> bool:
    """Whether a syllable follows another with nothing between."""
    if not 0 < index < len(tokens):
        return False
    before, token = tokens[index - 1], tokens[index]
    return before.kind is token.kind is TokenKind.SYLLABLE and before.end == token.start
