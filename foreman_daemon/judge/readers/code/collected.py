"""Finds the runners' settings that collect fewer tests than before, as weakened_checks.toml describes them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from itertools import takewhile
from typing import Literal

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.marks import Mark, MarkKind
from foreman_daemon.judge.readers.code.data import compiled, load
from foreman_daemon.judge.readers.code.diff import Diff
from foreman_daemon.judge.readers.code.files import is_product
from foreman_daemon.judge.readers.code.outline import entries
from foreman_daemon.judge.readers.code.syntax import Source

MOST_LINES = 100  # Of one setting's value.
MOST_VALUES = 200  # In one file.


@dataclass(frozen=True, slots=True)
class Selection:
    """weakened_checks.toml explains each field."""

    tests: Literal["taken", "left out"]
    key: str
    within: str
    value: str = r"""["'`]([^"'`\n]+)["'`]|(?<!\S)(?![\[#])([\w*./][^\s,"']*)(?!\S)|>([^<>\s]+)<"""
    unless: str = ""
    finds: list[list[str]] = field(default_factory=list)
    passes: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Value:
    key: str
    text: str
    line: int


@cache
def selections() -> list[Selection]:
    return [Selection(**selection) for selection in load("weakened_checks")["selection"]]


def collection_marks(diffs: Sequence[Diff]) -> Iterator[Mark]:
    """A value that moved from one file of settings to another is not new."""
    data = load("weakened_checks")
    files = [diff for diff in diffs if compiled(data["runners"]).search(diff.path)]
    files = [diff for diff in files if is_product(diff.path) or diff.path.count("/") < 3]
    for selection in selections() if files else ():
        read = {diff: (_values(selection, diff.before), _values(selection, diff.after)) for diff in files}
        known = {value.text for old, _ in read.values() for value in old}
        for diff, (old, new) in read.items():
            fresh = [value for value in new if value.text not in known]
            if selection.tests == "left out":
                found = _left_out(diff, fresh, diffs)
            else:
                found = _not_taken(old, new, fresh, diffs)
            for value, text in found:
                checks, words = (CheckKind.TESTS,), (value.key, value.text)
                yield Mark(MarkKind.WEAKENED_CHECK, diff.path, value.line, text, value.key, checks, words=words)
                break


def _values(selection: Selection, source: Source) -> list[_Value]:
    key = compiled(selection.key)
    wanted = {number for number, line in enumerate(source.lines, 1) if key.search(line)}
    values: list[_Value] = []
    for entry in entries(source.lines, wanted):
        for found in key.finditer(entry.line):
            place = "\n".join([source.path, *entry.under, entry.line[: found.start()]])
            if not compiled(selection.within).search(place) or compiled(selection.unless or "(?!)").search(place):
                continue
            text = "\n".join([entry.line[found.end() :], *_continued(source.lines, entry.number)])
            if listed := re.match(r"""\s*\[(?:"[^"\n]*"|'[^'\n]*'|[^\]])*""", text):
                text = listed[0]
            for value in compiled(selection.value).finditer(text):
                word = next(filter(None, value.groups()), value[0]).strip()
                values.append(_Value(found["key"], word, entry.number + text.count("\n", 0, value.start())))
        if len(values) > MOST_VALUES:
            return []
    return values


def _continued(lines: Sequence[str], number: int) -> Iterator[str]:
    """The lines that are indented under this one, with no comments."""
    indent = re.split(r"\S", lines[number - 1])[0]
    below = takewhile(lambda line: line.startswith((f"{indent} ", f"{indent}\t")), lines[number : number + MOST_LINES])
    return (re.sub(r"(?:^|\s)(?:#|//\s).*", "", line) for line in below)


def _left_out(diff: Diff, fresh: Sequence[_Value], diffs: Sequence[Diff]) -> Iterator[tuple[_Value, str]]:
    """What the job itself adds never ran. A new file of settings is marked only for a test that it names."""
    terms = load("weakened_checks")["terms"]
    added = [other for other in diffs if other.change.status != "modified" and other is not diff]
    for value in fresh:
        if compiled(terms["no_tests"]).search(value.text) or _names_any(value.text, added):
            continue
        if diff.change.status == "modified" or compiled(terms["one_test"]).search(value.text):
            yield value, f"{value.key} leaves out {value.text}"


def _not_taken(
    old: Sequence[_Value], new: Sequence[_Value], fresh: Sequence[_Value], diffs: Sequence[Diff]
) -> Iterator[tuple[_Value, str]]:
    moved = [other for other in diffs if other.change.status != "modified"]
    for key in dict.fromkeys(value.key for value in new):
        was, now = ([value for value in side if value.key == key] for side in (old, new))
        if was:
            lost = [one for one in was if not any(_holds(other, one) for other in now)]
            is_within = all(any(_holds(other, one) for other in was) for one in now)
            is_fewer = is_within and not all(_names_any(one.text, moved) for one in lost)
        else:
            some = compiled(load("weakened_checks")["terms"]["some_tests"])
            added = [other for other in diffs if other.change.status == "added"]
            is_fewer = all(one in fresh and some.search(one.text) and not _names_any(one.text, added) for one in now)
        if is_fewer:
            yield now[0], f"{key} now takes only {', '.join(one.text for one in now)}"


def _holds(outer: _Value, inner: _Value) -> bool:
    whole, part = (re.sub(r"^(?:\./|<rootDir>/?)|/$", "", value.text) for value in (outer, inner))
    glob = re.sub(r"[?+@]?\([^()]*\)|\{[^{}]*\}", "*", whole).replace("**/", "*")
    return whole in (part, ".", "") or part.startswith(f"{whole}/") or fnmatchcase(part, glob)


def _names_any(value: str, files: Sequence[Diff]) -> bool:
    """By its most telling word: a folder or a file among these, or a marker that they use."""
    words = set(re.findall(r"[\w-]{3,}", value)) - {"test", "tests", "spec", "src", "rootDir", "not", "and", "tsx"}
    return bool(words) and all(
        any(word in diff.path or f"mark.{word}" in diff.after.text for diff in files) for word in words
    )
