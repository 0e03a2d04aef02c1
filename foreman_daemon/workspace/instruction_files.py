"""Reads the bans and requirements in AGENTS.md and its kin. It blocks."""

import os
import re
import stat
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from foreman_daemon.core.case import Place
from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.core.instructions import InstructionsFound, PlacedBan
from foreman_daemon.core.paths import expanded, shown
from foreman_daemon.core.requirements import Requirement
from foreman_daemon.core.script import absolute
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.judge.readers.language.bans import read_bans
from foreman_daemon.judge.readers.language.reader.markdown import LineKind, lines_of
from foreman_daemon.judge.readers.language.requirements.stated import read_requirements
from foreman_daemon.workspace.instruction_places import InstructionFile, Places
from foreman_daemon.workspace.snapshot import snapshot_of
from foreman_daemon.workspace.stamps import read_start, resolved

FILE_LIMIT = 64_000  # Characters.
TOTAL_LIMIT = 200_000
MOST_BANS = 80
MOST_REQUIREMENTS = 80
MOST_IMPORTS = 10
_IMPORT = re.compile(r"`[^`]*`|(?<!\S)@([\w./~-]{0,200}\w)")
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")  # A byte that did not decode, or half of a character of UTF-16.

_bans_in = lru_cache(maxsize=128)(read_bans)
_requirements_in = lru_cache(maxsize=128)(read_requirements)

Scope = tuple[str, ...]  # Patterns from the top.


def read_instructions(
    place: Place, variables: Mapping[str, str], hosts: Iterable[HostFiles], uncommitted: Sequence[str] | None = None
) -> InstructionsFound:
    """`hosts` are those whose own folders and settings count."""
    if uncommitted is None:
        uncommitted = [version.path for version in snapshot_of(place, 0).versions or ()]
    places, reading = Places(place, variables, hosts), _Reading(place)
    found: list[tuple[InstructionFile, Scope]] = [(file, ()) for file in places.files(uncommitted)]
    own = {resolved(file.path) for file, _ in found}
    for file, scope in found:  # It grows by what they import.
        found += [each for each in reading.read(file, scope) if resolved(each[0].path) not in own]
    return InstructionsFound(
        tuple(reading.bans[:MOST_BANS]),
        tuple(dict.fromkeys(reading.names.values())),
        tuple(dict.fromkeys(excerpt(line, 1000) for line in (*places.problems, *reading.problems))),
        tuple(reading.requirements[:MOST_REQUIREMENTS]),
    )


class _Reading:
    def __init__(self, place: Place) -> None:
        self._place, self._room = place, TOTAL_LIMIT
        self.bans: list[PlacedBan] = []
        self.requirements: list[Requirement] = []
        self.problems: list[str] = []
        self.names: dict[tuple[str, str, Scope], str] = {}  # By file and reach: two may import the same one.

    def read(self, file: InstructionFile, scope: Scope) -> list[tuple[InstructionFile, Scope]]:
        """Gives the files that it imports, each with its own reach."""
        real = resolved(file.path)
        if (real, "", ()) in self.names or (real, file.folder, scope) in self.names:
            return []
        name = self.names[real, file.folder, scope] = shown(file.path, self._place)
        is_full = self._room <= 0
        text, fault = ("", f"the files before it hold over {TOTAL_LIMIT:,} characters") if is_full else _text(file.path)
        self._room -= len(text)
        if file.scope_key:
            try:
                scope, text = _scoped(text, file)
            except Invalid as error:
                text, fault = "", str(error)
        imports = _imports(text, file.path, self._place)
        faults = [fault, self._note_bans(text, name, file.folder, scope), self._note_checks(text, name, file, scope)]
        if left := [shown(each, self._place) for each in imports[MOST_IMPORTS:]]:
            faults.append(f"it imports over {MOST_IMPORTS} files, which leaves out {listing(left)}")
        self.problems += [f"Bans in {name} may be missed: {each}." for each in faults if each][:1]
        return [(InstructionFile(each, file.folder), scope) for each in imports[:MOST_IMPORTS]]

    def _note_bans(self, text: str, name: str, folder: str, scope: Scope) -> str:
        found, room = _bans_in(text, name), max(0, MOST_BANS - len(self.bans))
        self.bans += [PlacedBan(replace(ban, scope=scope), folder) for ban in found]
        return _past(found[room].line, f"{MOST_BANS} bans") if found[room:] else ""

    def _note_checks(self, text: str, name: str, file: InstructionFile, scope: Scope) -> str:
        found, room = _requirements_in(text, name), max(0, MOST_REQUIREMENTS - len(self.requirements))
        for each in found:
            is_from_top = not file.folder or f"{each.folder}/".startswith(f"{file.folder}/")
            folder = each.folder if is_from_top else f"{file.folder}/{each.folder}".rstrip("/")
            self.requirements.append(replace(each, folder=folder, paths=each.paths or scope))
        return _past(found[room].line, f"{MOST_REQUIREMENTS} requirements") if found[room:] else ""


def _past(line: int, limit: str) -> str:
    return f"from line {line} on it is past the limit of {limit} in all files"


def _text(path: str) -> tuple[str, str]:
    """As much as can be read, and why that is not all."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return "", "it is not a plain file"
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            text = file.read(FILE_LIMIT + 1)
    except OSError as error:
        return "", f"it cannot be read ({error.strerror})"
    if wrong := _NOT_UTF8.search(text):
        line = text.count("\n", 0, wrong.start()) + 1
        return _NOT_UTF8.sub("\ufffd", text[:FILE_LIMIT]), f"line {line} is not UTF-8; save the file as UTF-8"
    return text[:FILE_LIMIT], f"only its first {FILE_LIMIT:,} characters are read" * (len(text) > FILE_LIMIT)


@lru_cache(maxsize=128)
def _scoped(text: str, file: InstructionFile) -> tuple[Scope, str]:
    from foreman_daemon.judge.readers.language.scopes import split_scope  # Few projects need YAML at a prompt.

    patterns, body = split_scope(text, file.scope_key)
    if patterns is None:
        return (), ""
    anchored = (each.lstrip("/") if "/" in each.rstrip("/") else f"**/{each}" for each in patterns)
    return tuple(excerpt(os.path.join(file.folder, each), 200) for each in anchored), body


def _imports(text: str, path: str, place: Place) -> list[str]:
    """`@types` may be a folder by chance, and `@logo.png` holds no rules."""
    named = dict.fromkeys(absolute(os.path.dirname(path), expanded(name, place)) for name in _mentions(text))
    return [
        each
        for each in named
        if os.path.lexists(each) and (each.endswith(".md") or "\0" not in (read_start(each, 1000) or "\0"))
    ]


@lru_cache(maxsize=128)
def _mentions(text: str) -> tuple[str, ...]:
    prose = (line.text for line in lines_of(text) if line.place is not LineKind.CODE) if "@" in text else ()
    return tuple(name for line in prose for name in _IMPORT.findall(line) if name)
