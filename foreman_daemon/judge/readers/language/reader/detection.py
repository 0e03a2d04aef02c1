"""Tells which language a sentence is in: by its script, then by its commonest words."""

from collections import Counter
from functools import cache

from foreman_daemon.judge.readers.language.reader.lexicon import lexicon
from foreman_daemon.judge.readers.language.reader.tokens import Token, TokenKind
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH, OTHER, codes, language

SAMPLE = 200  # Tokens.

# The last character of each script's range.
_SCRIPTS = (
    ("\u024f", "latin"),
    ("\u03ff", ""),
    ("\u052f", "cyrillic"),
    ("\u1dff", ""),
    ("\u1eff", "latin"),
    ("\u3004", ""),
    ("\u3005", "han"),
    ("\u30ff", "kana"),
    ("\u9fff", "han"),
    ("\ud7a3", "hangul"),
)


def languages_of(sentences: list[list[Token]], book: str) -> list[str]:
    """A sentence with too few words to tell by is in the language of the text around it."""
    votes = [_votes(tokens) for tokens in sentences]
    overall = Counter[str]()
    for one in votes:
        overall.update(one)
    usual = _leader(overall, overall) if overall else OTHER
    is_tied = sum(count == overall[usual] for count in overall.values()) > 1 and language(usual).script == "latin"
    if is_tied or (overall[usual] < 2 and usual != ENGLISH):
        usual = _best_known([token for one in sentences for token in one], book, overall)
    return [_choose(one, overall, usual) for one in votes]


def _choose(votes: Counter[str], overall: Counter[str], usual: str) -> str:
    if not votes:
        return usual
    leader = _leader(votes, overall)
    if language(leader).script == "han" and language(usual).script == "kana":
        return usual  # A Japanese heading often has no kana.
    if (leader == OTHER or language(leader).script == language(usual).script) and votes[leader] < votes[usual] + 2:
        return usual
    return leader


def _leader(votes: Counter[str], overall: Counter[str]) -> str:
    scripts = {language(code).script for code in votes}
    running = [code for code in codes() if code in votes and not ("kana" in scripts and language(code).script == "han")]
    return max(running, key=lambda code: (votes[code], overall[code]))


def _votes(tokens: list[Token]) -> Counter[str]:
    votes = Counter[str]()
    common, letters, scripts = _signs()
    for token in tokens:
        if token.kind not in (TokenKind.WORD, TokenKind.SYLLABLE):
            continue
        word = token.key.partition("'")[0]
        for code in common.get(word, ()):
            votes[code] += 1
        is_sign = (
            token.kind is TokenKind.WORD and len(word) == 1 and "\u0370" <= word <= "\u03ff"
        )  # As in "for each λ".
        if not word.isascii() and not is_sign:
            script = next((name for last, name in _SCRIPTS if word[0] <= last), "")
            signed = {code for letter in word for code in letters.get(letter, ())}
            if OTHER in signed or (script != "latin" and script not in scripts):
                votes[OTHER] += 1 if script == "latin" else 6
            else:
                votes.update(signed if script == "latin" else [scripts[script]] * 2)
    return votes


def _best_known(tokens: list[Token], book: str, votes: Counter[str]) -> str:
    """For a text such as `Listo.`, with too few common words: the language that knows the most of it."""
    if not any(token.kind is TokenKind.WORD for token in tokens):
        return ENGLISH
    known = {OTHER: votes[OTHER] + 0.25}
    for code in codes():
        if language(code).script == "latin":
            spelled = language(code).spell(tokens[:SAMPLE])
            places = {place for match in lexicon(code, book).find(spelled) for place in match.places}
            if all(at in places for at, token in enumerate(spelled) if token.kind is TokenKind.WORD):
                return code
            known[code] = len(places) + votes[code] / 2
    return max(known, key=known.__getitem__)


@cache
def _signs() -> tuple[dict[str, list[str]], dict[str, list[str]], dict[str, str]]:
    """The languages of each common word and of each telling letter, and the language of each script."""
    common: dict[str, list[str]] = {}
    letters: dict[str, list[str]] = {}
    for code in codes():
        for word in language(code).common.split():
            common.setdefault(word, []).append(code)
        for letter in language(code).letters:
            letters.setdefault(letter, []).append(code)
    return common, letters, {language(code).script: code for code in codes()}
