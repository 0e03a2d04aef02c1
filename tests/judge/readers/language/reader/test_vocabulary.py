"""Every entry of every book has an example that needs it."""

from collections import Counter
from importlib.resources import files

import pytest

from foreman_daemon.judge.readers.language.reader.lexicon import keys_of, lexicon
from foreman_daemon.judge.readers.language.reader.tokens import tokens_of
from foreman_daemon.judge.readers.language.reader.vocabulary import GRAMMAR, codes, entries, language
from tests.judge.readers.language.reader.examples import example_of

SHELF = files("foreman_daemon.judge.readers.language") / "vocabulary"
BOOKS = [(code, file.name.removesuffix(".toml")) for code in codes() for file in sorted((SHELF / code).iterdir())]


def is_found(entry, words):
    text, start, end = example_of(entry)
    tokens = words.language.spell(tokens_of(text))
    own = [index for index, token in enumerate(tokens) if token.start < end and token.end > start]
    return any(
        entry.concept in match.concepts and {own[0], own[-1]} <= set(match.places) for match in words.find(tokens)
    )


def is_found_without_itself(entry, words):
    node = words._root
    for key in keys_of(entry.phrase, words.language):
        node = node.next[key]
    concepts, node.concepts = node.concepts, tuple(one for one in node.concepts if one != entry.concept)
    try:
        return is_found(entry, words)
    finally:
        node.concepts = concepts


@pytest.mark.parametrize(("code", "book"), BOOKS)
def test_each_entry_has_an_example_that_needs_it(code, book):
    words, own = lexicon(code, book), list(entries(code, book))
    both = own if book == GRAMMAR else [*own, *entries(code, GRAMMAR)]
    counts = Counter((entry.concept, *keys_of(entry.phrase, language(code))) for entry in both)
    faults = {
        "listed twice": [key for key, count in counts.items() if count > 1],
        "not found in its example": [entry[:2] for entry in own if not is_found(entry, words)],
        "not needed": [entry[:2] for entry in own if is_found_without_itself(entry, words)],
    }
    if any(faults.values()):
        pytest.fail(str(faults), pytrace=False)
