"""Loads vocabulary/<language>/<book>.toml. docs/reading.md describes the format."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from foreman_daemon.judge.readers.language.reader.tokens import Token, TokenKind

ENGLISH = "en"
OTHER = "other"  # Holds only what tells the languages that we do not read from those that we do.
GRAMMAR = "grammar"

_SHELF = files("foreman_daemon.judge.readers.language") / "vocabulary"
_BRACES = re.compile(r"\{([^{}]+)\}")
_INSIDE_A_WORD = re.compile(r"['-]")


class Entry(NamedTuple):
    concept: str
    phrase: str
    before: str  # The example's text on each side of the phrase.
    after: str


@dataclass(frozen=True)
class Language:
    """The `[language]` table of a grammar."""

    code: str
    script: str = "latin"
    common: str = ""  # Frequent words that tell it from the others of its script.
    letters: str = ""  # Letters that do.
    reach: int = 0  # How many tokens back a `not-after` denies, if not to the start of the clause.
    variants: str = ""  # Pairs of characters: the first of each is read as the second.
    spellings: Mapping[str, str] = field(default_factory=dict)

    def spell(self, tokens: list[Token]) -> list[Token]:
        """Gives each token the key that the vocabulary knows it by. `don't` becomes two tokens."""
        variants, spellings = _respellings(self.code)
        spelled = []
        for token in tokens:
            key = token.key.translate(variants) if variants else token.key
            if token.kind is TokenKind.WORD and (key in spellings or not key.isalpha()):
                parts = _INSIDE_A_WORD.sub(" ", spellings.get(key, key)).split()
                spelled += [token._replace(key=part) for part in parts]
            else:
                spelled.append(token if key == token.key else token._replace(key=key))
        return spelled


@cache
def codes() -> tuple[str, ...]:
    """English comes first, and so wins a tie."""
    found = (folder.name for folder in _SHELF.iterdir() if (folder / f"{GRAMMAR}.toml").is_file())
    return tuple(sorted(found, key=lambda code: (code != ENGLISH, code == OTHER, code)))


@cache
def language(code: str) -> Language:
    return Language(code, **_load(code, GRAMMAR)["language"])


def entries(code: str, book: str) -> Iterator[Entry]:
    """A key may name several concepts, with spaces between."""
    for concepts, examples in _load(code, book).items():
        for example in examples if concepts != "language" else ():
            for braces in _BRACES.finditer(example):
                before, after = (
                    _BRACES.sub(_first, side) for side in (example[: braces.start()], example[braces.end() :])
                )
                for concept in concepts.split():
                    yield from (Entry(concept, phrase, before, after) for phrase in braces[1].split("|"))


def _first(braces: re.Match[str]) -> str:
    return braces[1].split("|")[0]


def _load(code: str, book: str) -> dict[str, Any]:
    file = _SHELF / code / f"{book}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


@cache
def _respellings(code: str) -> tuple[dict[int, str], dict[str, str]]:
    own = language(code)
    return {ord(pair[0]): pair[1] for pair in own.variants.split()}, {**language(ENGLISH).spellings, **own.spellings}
