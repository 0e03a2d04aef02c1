"""Splits a program's arguments into options and operands."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from foreman_daemon.core.script import Word


@dataclass(slots=True)
class Options:
    given: dict[str, list[Word]] = field(default_factory=dict)  # `-rf` is `-r` and `-f`. Each with its values.
    operands: list[Word] = field(default_factory=list)
    dashes: int | None = None  # How many operands came before `--`.

    def has(self, spellings: str) -> bool:
        """`spellings` are separated by spaces, here and below."""
        return any(name in self.given for name in spellings.split())

    def values(self, spellings: str) -> list[Word]:
        return [value for name in spellings.split() for value in self.given.get(name, ())]

    def value(self, spellings: str) -> Word | None:
        return next(reversed(self.values(spellings)), None)


def names(text: str) -> frozenset[str]:
    """A table of words, written compactly."""
    return frozenset(text.split())


def read_options(words: Sequence[Word], valued: str = "", in_front: bool = False) -> Options:
    """`valued` names the options that take a value. With `in_front`, the first operand ends the options."""
    options, takes_value, rest = Options(), valued.split(), iter(words)
    for word in rest:
        if word == "--":
            options.dashes = len(options.operands)
            break
        if len(word) < 2 or word[0] != "-":
            options.operands.append(word)
            if in_front:
                break
            continue
        name, attached = _name_and_value(word, takes_value, options)
        values = options.given.setdefault(name, [])
        if attached is not None:
            values.append(Word(attached))
            values[-1].known = word.known
        elif name in takes_value:
            values.append(next(rest, Word()))
    options.operands += rest
    return options


def _name_and_value(word: str, takes_value: list[str], options: Options) -> tuple[str, str | None]:
    if word.startswith("--") or word in takes_value:
        name, equals, value = word.partition("=")
        return name, value if equals else None
    for index, letter in enumerate(word[1:-1], 2):
        if f"-{letter}" in takes_value:
            return f"-{letter}", word[index:]
        options.given.setdefault(f"-{letter}", [])
    return f"-{word[-1]}", None
