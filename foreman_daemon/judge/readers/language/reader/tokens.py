"""Cuts a line into words, names, numbers and marks, in the same way for every language."""

import re
from enum import StrEnum
from typing import NamedTuple

_LETTER = r"A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
_UNSPACED = r"\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_PART = rf"[{_LETTER}0-9_]"
_WORD = rf"[^\W\d_{_UNSPACED}]++"
_TOKEN = (
    rf"(?P<word>{_WORD}(?:['’-]{_WORD})*+(?![0-9_/]|[.@\\=-]{_PART}|::|\(\)))"
    rf"|(?P<syllable>[{_UNSPACED}])"
    r"|`{1,3}(?P<code>[^`]{1,400})`{1,3}"
    r'|(?P<quotation>"[^"]{1,400}"|[“„][^“”]{1,400}[”“]|«[^«»]{1,400}»|「[^「」]{1,400}」|『[^『』]{1,400}』'
    r"|(?<!\w)['‘][^'‘’\s][^'‘’]{0,200}['’](?![A-Za-z]))"
    rf"|(?P<number>[0-9]++(?:[.,][0-9]++)*+(?![{_LETTER}_]|[-/][{_LETTER}_]))"
    rf"|(?P<name>(?:(?<![\w.])(?:--?|[~.*/@$]{{1,6}}))?{_PART}(?:{_PART}|[-./@\\=*]{{1,6}}{_PART}|::|://)*+"
    r"(?:/\*{0,2}|\(\))?)"
    rf"|(?P<rest>{_WORD})|(?P<mark>\.{{3}}|--|[-=]>|[^\s\ufe0f\ufeff\u200b])"
)
_CAMEL = re.compile(r"[a-z][A-Z]")
_MARKS = dict(zip("，、。！？；：（）％／–―", ",,.!?;:()%/——", strict=True)) | {
    "--": "—",
    "->": "→",
    "=>": "→",
    "…": "...",
}


class TokenKind(StrEnum):
    WORD = "word"
    SYLLABLE = "syllable"  # One character of Chinese, Japanese or Korean.
    NAME = "name"  # A path, an identifier, a flag, a hash.
    CODE = "code"  # Between backticks.
    QUOTATION = "quotation"
    NUMBER = "number"
    MARK = "mark"


class Token(NamedTuple):
    kind: TokenKind
    text: str  # As written, less backticks and quotation marks. The parts of `don't` or `re-run` each have the whole.
    key: str  # What the vocabulary is searched for.
    start: int
    end: int

    @property
    def is_name(self) -> bool:
        """It is kept as it stands, and no concept is looked for inside it."""
        return self.kind in (TokenKind.NAME, TokenKind.CODE, TokenKind.QUOTATION)


def tokens_of(line: str) -> list[Token]:
    return [_token(found) for found in re.finditer(_TOKEN, line)]


def _token(found: re.Match[str]) -> Token:
    group, (start, end) = found.lastgroup or "mark", found.span()
    text = found[group]
    if group in ("word", "rest"):
        if text.islower() or not _CAMEL.search(text):
            return Token(TokenKind.WORD, text, text.lower().replace("’", "'"), start, end)
        return Token(TokenKind.NAME, text, "@", start, end)
    if group == "syllable":
        return Token(TokenKind.SYLLABLE, text, text, start, end)
    if group == "mark":
        is_dash = text == "-" and found.string[end : end + 1] == " "
        return Token(TokenKind.MARK, text, "—" if is_dash else _MARKS.get(text, text), start, end)
    if group == "number":
        return Token(TokenKind.NUMBER, text, text, start, end)
    return Token(TokenKind(group), text[1:-1].strip() if group == "quotation" else text, "@", start, end)
