"""Finds checks that were weakened in the settings of CI, builds and tools, as weakened_checks.toml describes them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.marks import Mark, MarkKind
from foreman_daemon.judge.readers.code.data import compiled, load
from foreman_daemon.judge.readers.code.diff import Diff, Side
from foreman_daemon.judge.readers.code.files import is_product
from foreman_daemon.judge.readers.code.outline import OutlineEntry, entries


@dataclass(frozen=True, slots=True)
class CheckSetting:
    """weakened_checks.toml explains each field."""

    change: Literal["added", "removed", "lowered", "raised"]
    line: str
    within: str = ""
    unless: str = ""
    checks: list[str] = field(default_factory=list)
    routine: bool = False
    finds: list[list[str]] = field(default_factory=list)
    passes: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Setting:
    entry: OutlineEntry
    found: re.Match[str]
    name: str
    checks: tuple[CheckKind, ...]


@cache
def gates() -> list[CheckSetting]:
    return [CheckSetting(**gate) for gate in load("weakened_checks")["gate"]]


def checks_named(text: str) -> tuple[CheckKind, ...]:
    terms = load("weakened_checks")["terms"]
    return tuple(kind for kind in CheckKind if kind in terms and compiled(terms[kind], re.I).search(text))


def weakening_marks(diffs: Sequence[Diff]) -> Iterator[Mark]:
    """One for each line, at most."""
    files = compiled(load("weakened_checks")["files"])
    diffs = [diff for diff in diffs if files.search(diff.path) and (is_product(diff.path) or diff.path.count("/") < 3)]
    lines = {side: list(entries(side.source.lines, side.touched)) for diff in diffs for side in (diff.old, diff.new)}
    seen = set()
    for gate in gates() if diffs else ():
        fitting = {side: list(_settings(gate, side, found)) for side, found in lines.items()}
        new_anywhere = [one for diff in diffs for one in fitting[diff.new]]
        for diff in diffs:
            old, new = fitting[diff.old], fitting[diff.new]
            if gate.change == "removed":
                found = _removed(diff, old, new_anywhere)
            else:
                found = _added(old, new) if gate.change == "added" else _moved(old, new, gate.change == "lowered")
            for setting, text, value in found:
                line = 0 if gate.change == "removed" else setting.entry.number
                if (diff.path, line or setting.name) not in seen:
                    seen.add((diff.path, line or setting.name))
                    routine = gate.routine or diff.change.status != "modified"
                    words = tuple(word for word in (setting.name, value) if value and word != "true")
                    yield Mark(
                        MarkKind.WEAKENED_CHECK, diff.path, line, text, setting.name, setting.checks, routine, words
                    )


def _settings(gate: CheckSetting, side: Side, lines: Sequence[OutlineEntry]) -> Iterator[_Setting]:
    for entry in lines:
        if not (matches := list(compiled(gate.line, re.I).finditer(entry.line))):
            continue
        place = "\n".join([side.source.path, *entry.under, entry.line])
        if not compiled(gate.within, re.I).search(place) or (
            gate.unless and re.search(gate.unless, place, re.I | re.S)
        ):
            continue
        named = checks_named(place)
        for found in matches:
            groups = (text for group, text in found.groupdict().items() if text and group != "value")
            checks = (checks_named(found[0]) if gate.change == "removed" else ()) or named
            yield _Setting(entry, found, next(groups, "") or _key(entry), (*checks, *map(CheckKind, gate.checks)))


def _key(entry: OutlineEntry) -> str:
    """The nearest key that is not a mere `enabled`."""
    keys = (re.match(r"""\W*([\w@/.-]+)["']?\s*[:=>\]]""", line) for line in (entry.line, *entry.under[::-1]))
    return next((key[1] for key in keys if key and key[1].lower() not in ("enabled", "active")), "")


def _added(old: Sequence[_Setting], new: Sequence[_Setting]) -> Iterator[tuple[_Setting, str, str]]:
    """Word by word, so that a list that only shrank or was laid out anew has not grown."""
    spare = Counter(word for one in old for word in _words(one))
    unchanged = {(one.entry.line, one.entry.under) for one in old}
    for one in sorted(new, key=lambda one: (one.entry.line, one.entry.under) not in unchanged):
        spare.subtract(words := _words(one))
        if any(spare[word] < 0 for word in words):
            value = re.search(r"\b(?:true|false|off|allow|none|disable)\b", one.found[0])
            forgiven = re.search(r"(?:\|\||;) *\S+$", one.found[0])  # To name the check is not to tell of this.
            yield one, one.entry.line, told[0] if (told := forgiven or value) and one.found.lastgroup else ""


def _words(setting: _Setting) -> list[str]:
    return re.findall(r"[\w*./-]+", setting.found[0])


def _moved(old: Sequence[_Setting], new: Sequence[_Setting], down: bool) -> Iterator[tuple[_Setting, str, str]]:
    earlier: dict[object, list[str]] = {}
    for one in old:
        earlier.setdefault((one.name, one.entry.under), []).append(one.found["value"])
    for one in new:
        if values := earlier.get((one.name, one.entry.under)):
            was, now = values.pop(0), one.found["value"]
            if float(now) < float(was) if down else float(now) > float(was):
                yield one, f"{one.name} went from {was} to {now}", now


def _removed(diff: Diff, old: Sequence[_Setting], new: Sequence[_Setting]) -> Iterator[tuple[_Setting, str, str]]:
    replaced = {one.checks for one in new}
    kept = "\n".join(diff.after.code_lines) if old else ""
    for one in old:
        if one.checks not in replaced and not re.search(rf"{re.escape(one.name)}(?!\"?:)", kept):
            yield one, f"removed: {one.entry.line}", ""
