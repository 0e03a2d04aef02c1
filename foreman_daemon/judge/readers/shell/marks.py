"""Text in mid-expansion. Private-use characters mark what quoting left active, and stand in for what is unknown.

Marks survive being stored in a variable or parsed again by `sh -c`, so a value keeps its meaning on the way.
"""

import glob
import re
from collections.abc import Iterator
from dataclasses import dataclass

from foreman_daemon.core.script import Command, Word
from foreman_daemon.judge.readers.shell.limits import TooComplex

_SPECIAL = "*?[{,} "
STAR, _ANY, _CLASS, _OPEN, _COMMA, _CLOSE, BREAK, EMPTY, _HOLE, _END = (chr(0x10FF00 + n) for n in range(10))
_ACTIVE = STAR + _ANY + _CLASS + _OPEN + _COMMA + _CLOSE + BREAK
_ACTIVATE = str.maketrans(_SPECIAL[:-1], _ACTIVE[:-1])
_SPLIT = str.maketrans("*?[ \t\n", STAR + _ANY + _CLASS + BREAK * 3)
_PLAIN = str.maketrans(_ACTIVE, _SPECIAL, EMPTY)
_MARK = re.compile(f"[{STAR}-{_END}]")
_HOLES = re.compile(f"{_HOLE}(\\d+){_END}")
_WILD = re.compile(f"[{STAR}{_ANY}{_CLASS}]")
_BRACES = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}{_COMMA}]*+{_COMMA}[^{_OPEN}{_CLOSE}]*+){_CLOSE}")
MOST_ALTERNATIVES = 256


@dataclass(frozen=True, slots=True)
class Hole:
    spelling: str
    unset: bool = False
    source: Command | None = None


def unmarked(text: str) -> str:
    """Text from outside, which must not pass for our marks."""
    return text if text.isascii() else _MARK.sub("\ufffd", text)


def activated(text: str) -> str:
    return text.translate(_ACTIVATE)


def split(value: str) -> str:
    """A value that is expanded outside quotes."""
    return value.translate(_SPLIT)


def inactive(marked: str) -> str:
    return marked if marked.isascii() else marked.translate(_PLAIN)


def spelled(word: Word) -> str:
    return word.marked or str(word)


class Holes:
    """The unknown values of one script."""

    def __init__(self) -> None:
        self._holes: list[Hole] = []

    def add(self, spelling: str, unset: bool = False, source: Command | None = None) -> str:
        self._holes.append(Hole(self.text(spelling)[:80], unset, source))
        return f"{_HOLE}{len(self._holes) - 1}{_END}"

    def text(self, marked: str) -> str:
        if marked.isascii():
            return marked
        return unmarked(inactive(_HOLES.sub(lambda hole: self._holes[int(hole[1])].spelling, marked)))

    def words(self, marked: str) -> list[Word]:
        if marked.isascii():
            return [Word(marked)] if marked else []
        return [self.word(field) for choice in _alternatives(marked) for field in choice.split(BREAK) if field]

    def word(self, marked: str) -> Word:
        word = Word(self.text(marked))
        bare = marked.replace(EMPTY, "")
        if bare.isascii():
            return word
        word.marked = bare
        if holes := [self._holes[int(index)] for index in _HOLES.findall(bare)]:
            word.known = False
            if _HOLES.fullmatch(bare.removesuffix("/").removeprefix("./")):
                word.source = holes[0].source
            if all(hole.unset for hole in holes):
                word.if_unset = self.word(_HOLES.sub("", bare))
                word.if_unset.marked = _HOLES.sub("", marked)
        elif _WILD.search(bare):
            word.pattern = inactive(glob.escape(bare))
        return word


def _alternatives(marked: str) -> Iterator[str]:
    """`a{b,c}` is `ab` and `ac`."""
    pending, steps = [marked], 0
    while pending:
        text = pending.pop()
        if len(text) < 4096 and (braces := _BRACES.search(text)):
            if (steps := steps + 1) > MOST_ALTERNATIVES:
                raise TooComplex
            before, after = text[: braces.start()], text[braces.end() :]
            pending += [before + choice + after for choice in reversed(braces[1].split(_COMMA))]
        else:
            yield text
