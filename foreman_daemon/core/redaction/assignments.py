"""Secrets that only their name gives away: in shell, .env, JSON, YAML, TOML, source, flags, headers and queries."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from foreman_daemon.core.redaction.patterns import Span, compiled, lowered, places

CUES = ("pass", "secret", "token", "credential", "key", "pwd", "auth", "_pat")
SIGHT = 200  # Characters on each side of a name that decide about it. The bound keeps the time linear.

_BEFORE_CUE = len("encryption_")
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"
_SECRET_ENDING = r"""
    (?: pass(?:word|wd|phrase) | secret | token | credentials?
      | (?:api|access|secret|private|auth|signing|encryption|master|account|license|app)[_-]?key(?:_base)?
      | (?<=[_.-])(?:pass|pwd|auth|pat) | (?P<any_key>(?-i:(?<=[A-Z0-9]_)KEY)) )
"""
# Names that end like a secret's and hold none: of parsers, language models, paging, tables, flags and tests.
_HARMLESS_NAME = r"""(?ix)
    (?:^|[_.-]|(?-i:(?<=[a-z])(?=[A-Z])))
    (?: (?:next|prev|last|first|start|end|page|eos|bos|pad|unk|sep|cls|mask|stop|special|cancel)[_-]?token
      | (?:primary|foreign|sort|partition|cache|public|publishable)_key
      | (?:to|first|second|single|must|should|all|tests|render)[_-]pass
      | (?:has|is|use|no|with|show|ask|requires?|needs)[_-]?(?:password|token|secret|auth|credentials) )$
    | (?:^|[.])(?-i:test_[a-z]+_[a-z]+_)
"""
_ASSIGNMENT = rf"""(?ix) {_SECRET_ENDING}
    (?: (?:\\?["'])?\]? (?P<sign> [ \t]{{0,40}}+ (?::[ ]?(?:str|string)[ ]?=|:=|=>|=(?![=~])|:(?!:)) [ \t]{{0,40}} )
      | [ ] )
"""
_QUOTED = r"""(?P<quote>\"\"\"|'''|\\?["'])(?P<value>(?:(?!(?P=quote))(?:\\.|[^\\\n]))*+)"""
_WORD = r"""(?P<value>(?:[^\s"'`;\\]|\\[^nr"'|\s])++)"""
_IN_QUERY = r"""(?P<value>[^\s"'`&#\\]++)"""
_REST_OF_LINE = r"(?P<value>\S++(?: (?!#)\S++)*+)"
# Nothing, a type, a variable, a template, a placeholder, a mask or a path.
_NO_SECRET = r"""(?x)
      (?i:true|false|none|null|nil|undefined|yes|off|str|string|int|bool|bytes|any|required|optional|include|omit
        |same-origin|inherit|read|write)(?![\w!@#$%*-])
    | \\?\$[({] | \\?\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+)$ | \{\{ | \{[\w.]*\}$ | %\(?\w*\)?s$ | %\w+%$
    | <[^<>]*>$ | <[a-zA-Z]+$ | [*.xX]+$ | ~?\.{0,2}/[a-z_.-]+[/.] | \[(?i:redacted) | \s*$ | .{0,2}$
"""
_EXPRESSION = r"[A-Za-z_][\w.]*[(\[]|[(\[{<!&*|>=-]|[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+[,:)]*$"
_IDENTIFIER = r"(?:[A-Za-z_.]+|[A-Za-z_]+_\d+|(?:token|key|pass)\w*)[,:)\]}]*$"
_GENERATED = r"(?=.*[0-9A-Z])(?=.*[a-z0-9])(?![a-z_]+[.:_-][a-z_.:-]+\d*$)\S{6,}|[a-z]{8,}$"


class _Site(NamedTuple):
    """Where a secret's name is given a value."""

    lead: str  # What comes before the name on its line.
    name: str
    sign: str  # With the space around it. Empty after a flag.
    ahead: str  # The rest of the line.


def find_assigned(text: str) -> Iterator[Span]:
    done = 0
    for found in _names(text):
        if found.start() < done or not (pattern := _value_pattern(site := _site(found))):
            continue
        seen = compiled(pattern).match(site.ahead)
        if seen and _is_secret_value(seen["value"], found) and (whole := compiled(pattern).match(text, found.end())):
            yield whole.span("value")
            done = whole.end("value")


def _names(text: str) -> Iterator[re.Match[str]]:
    """The pattern is slow to search with, so it is tried only just before each cue."""
    plain, tried = lowered(text), 0
    for start, end in sorted(place for cue in CUES for place in places(cue, plain)):
        for at in range(max(tried, start - _BEFORE_CUE), end):
            if found := compiled(_ASSIGNMENT).match(text, at):
                end = found.end()
                yield found
                break
        tried = max(tried, end)


def names_secret(name: str, value: str) -> bool:
    """For a name and a value that come apart: a key of JSON, or a flag in an argument vector."""
    found = compiled(rf"(?ix)(?:{_SECRET_ENDING}|^authorization|cookie)$").search(name := name[-SIGHT:])
    return bool(found and not compiled(_HARMLESS_NAME).search(name) and _is_secret_value(value[:SIGHT], found))


def _is_secret_value(value: str, name: re.Match[str]) -> bool:
    # Most constants that are called SOMETHING_KEY hold the key of a dictionary.
    return not compiled(_NO_SECRET).match(value) and bool(not name["any_key"] or compiled(_GENERATED).match(value))


def _site(found: re.Match[str]) -> _Site:
    text, sign = found.string, found["sign"] or ""
    line = text[max(0, found.start() - SIGHT) : found.end() - len(sign)].rstrip("\\\"'] ")
    line = line.rpartition("\n")[2].rpartition("\\n")[2]
    lead = line.rstrip(_NAME_CHARACTERS)
    return _Site(lead, line[len(lead) :], sign, text[found.end() : found.end() + SIGHT].partition("\n")[0])


def _value_pattern(site: _Site) -> str | None:
    """How far the value reaches, or None if there is only code or prose."""
    lead, name, sign, ahead = site
    takes_word = compiled(r"--\w|.*(?:_authToken|secret_access_key)$").match(name)
    in_path = lead.endswith(("/", "::")) and sign.strip() == ":"
    if not (sign or takes_word) or in_path or compiled(_HARMLESS_NAME).search(name):
        return None
    if quoted := compiled(_QUOTED).match(ahead):
        # In `input("Password: ")` the quote opens no value.
        closes = lead.count(quoted["quote"]) % 2 == 1 and quoted["value"][:1] in " ),;+.|"
        return None if closes else _QUOTED
    if sign == "=" and lead.endswith(("?", "&")):
        return _IN_QUERY
    word = compiled(_WORD).match(ahead)
    if not word:
        return None
    if takes_word:
        is_prose = not sign and compiled(r"[-<\[|&>]|[A-Z_]+\W*$|[a-z]{1,4}\W*$").match(word[0])
        return None if is_prose else _WORD
    return _unquoted_pattern(site, word[0])


def _unquoted_pattern(site: _Site, word: str) -> str | None:
    lead, name, sign, ahead = site
    is_variable = sign == "=" and not lead.endswith(("(", ", ")) and not word.endswith((",", ")"))
    if is_variable and name.isupper():
        if compiled(r"[A-Za-z_][\w.]*(?:\(.*\)|[(\[])$|\[").match(word):
            return None
        # A line of a .env file may have any character in its value.
        return _REST_OF_LINE if not lead and compiled(r"[^\s\\\"]+\s*$").match(ahead) else _WORD
    if compiled(_EXPRESSION).match(word):
        return None
    # `password: letmein` at the start of a line is a setting; `password = other` and `token: Token` are code.
    is_plain = word.isalpha() and word.islower() and word not in name.lower()
    is_setting = sign == ": " and not lead.strip(" \t-+") and not ahead.rstrip().endswith((",", ";", ")", "{", "."))
    if is_plain and is_setting and ("pass" in name.lower() or word == ahead.rstrip()):
        return _REST_OF_LINE
    is_header = sign == ": " and name.lower().startswith("x-")
    looks_made_up = len(word) >= 6 and not compiled(_IDENTIFIER).match(word)
    return _WORD if looks_made_up or (is_plain and (is_variable or is_header)) else None
