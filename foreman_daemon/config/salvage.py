"""What can still be read of a TOML file that has mistakes in it, and on which line a key stands."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

Document = dict[str, Any]
Location = Sequence[str | int]

MOST_BROKEN_LINES = 200
_DEEPEST = 8
_MAY_GO_ON = r"""[\w\s."'-]+=\s*(?:[\[{]|\"\"\"|''')"""
_MAY_END = r"""[\]}]|\"\"\"|'''"""
_MOST_PARSED = 2**21  # Characters, over all tries at finding where values of several lines end.


def readable_part(content: bytes) -> Document:
    """Each statement that is sound by itself. Those under a broken [header] belong nowhere, and are left out."""
    return _read(content)[0]


def line_finder(content: bytes) -> Callable[[Location], int]:
    """Gives the line of a key, or of the nearest table or list around it that is written. With none, 0."""
    lines = _read(content)[1]
    return lambda location: next(filter(None, (lines.get(tuple(location[:n])) for n in range(len(location), 0, -1))), 0)


def _read(content: bytes) -> tuple[Document, dict[Location, int]]:
    lines = content.decode(json.detect_encoding(content), "replace").replace("\r\n", "\n").split("\n")
    document: Document = {}
    starts: dict[Location, int] = {}
    where: Location = ()
    table, at, broken, allowance = document, 0, 0, _MOST_PARSED
    while at < len(lines) and broken < MOST_BROKEN_LINES:
        line, end = lines[at].strip(), at + 1
        statement = _parsed(line)
        if statement is None and re.match(_MAY_GO_ON, line):
            for last in range(end, len(lines)):
                allowance -= 1
                if allowance > 0 and re.search(_MAY_END, lines[last]):
                    allowance -= len(text := "\n".join(lines[at : last + 1]))
                    statement = _parsed(text)
                if statement is not None or allowance <= 0:
                    end = end if statement is None else last + 1
                    break
        if line.startswith("[") or (statement is None and re.fullmatch(r"[\w.\"-]+\]+", line)):
            table, where = _table_of(document, statement) if statement else ({}, [""])
        elif statement:
            _merge(table, statement)
        for location in _locations(where, {} if line.startswith("[") else statement or {}):
            starts.setdefault(location, at + 1)
        at, broken = end, broken + (statement is None)
    return document, starts


def _locations(table: Location, statement: Document) -> Iterator[Location]:
    yield from (tuple(table[: n + 1]) for n in range(min(len(table), _DEEPEST)))
    for name, value in statement.items() if len(table) < _DEEPEST else ():
        yield from _locations((*table, name), value if isinstance(value, dict) else {})


def _parsed(text: str) -> Document | None:
    try:
        parsed = tomllib.loads(text) if text else {}
        return None if "\ufffd" in repr(parsed) else parsed
    except (ValueError, RecursionError):
        return None


def _table_of(document: Document, header: Document) -> tuple[Document, Location]:
    """The table that a header opens, and where it is. It is made if need be."""
    table: Any = document
    where: list[str | int] = []
    while header and isinstance(table, dict):
        [(name, header)] = header.items()
        table = table.setdefault(name, type(header)())
        where.append(name)
        if isinstance(header, list):
            if not isinstance(table, list):
                return {}, where
            table.append(header := {})
        if isinstance(table, list) and table:
            where.append(len(table) - 1)
            table = table[-1]
    return table if isinstance(table, dict) else {}, where


def _merge(table: Document, statement: Document) -> None:
    """Of two values for one key, the first counts."""
    for name, value in statement.items():
        if table.setdefault(name, value) is not value and isinstance(value, dict) and isinstance(table[name], dict):
            _merge(table[name], value)


def without(value: Any, locations: Sequence[Location]) -> Any:
    """A copy that lacks what is at each location, or None if that is all of it.

    A table goes if a key that it needs is missing, and a list if no entry is left: an empty one would mean something.
    """
    if not locations:
        return value
    if not isinstance(value, dict | list):
        return None
    entries = value if isinstance(value, dict) else dict(enumerate(value))
    below: dict[str | int, list[Location]] = {}
    for location in locations:
        if not location or location[0] not in entries:
            return None
        below.setdefault(location[0], []).append(location[1:])
    kept = {key: left for key, entry in entries.items() if (left := without(entry, below.get(key, ()))) is not None}
    return kept if isinstance(value, dict) else list(kept.values()) or None
