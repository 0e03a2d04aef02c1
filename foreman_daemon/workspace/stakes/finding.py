"""Which paths a `find` command acts on. Its expression is evaluated here; nothing is run."""

import fnmatch
import glob
import math
import os
import re
import stat
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from foreman_daemon.core.script import absolute
from foreman_daemon.judge.readers.disposable import CACHES
from foreman_daemon.judge.readers.shell.runner import FIND_RUNS
from foreman_daemon.workspace.stakes.walking import walk

MOST_WORDS = 200
_NO_OPERAND = ("-depth", "-xdev", "-mount", "-true", "-follow", "-readable", "-writable", "-noleaf", "-daystart")
_SECONDS = {"-mtime": 86400, "-ctime": 86400, "-atime": 86400, "-mmin": 60, "-cmin": 60, "-amin": 60}
_BYTES = {"c": 1, "k": 2**10, "M": 2**20, "G": 2**30}
_TYPES = {"f": stat.S_ISREG, "d": stat.S_ISDIR, "l": stat.S_ISLNK}


@dataclass(slots=True)
class _Visit:
    path: str
    printed: str  # As `find` spells it.
    acted: bool = False
    pruned: bool = False


_Test = Callable[[_Visit], bool]


def found_by(cwd: str, words: Sequence[str]) -> Iterator[str]:
    rest = deque(word for word in words[:MOST_WORDS] if word not in ("-L", "-H", "-P", "-E"))
    starts = []
    while rest and not rest[0].startswith(("-", "(", "!")):
        starts.append(rest.popleft())
    expression = _Expression(rest)
    for start in starts or ["."]:
        for top in glob.glob(start, root_dir=cwd) if "*" in start else [start]:
            yield from expression.search(absolute(cwd, top), top)


class _Expression:
    def __init__(self, words: deque[str]) -> None:
        self._words, self._acts = words, False
        self._depths = {"-mindepth": 0, "-maxdepth": 1000}
        self._test = self._either()

    def search(self, top: str, spelled: str) -> Iterator[str]:
        closed: set[str] = set()

        def acts_on(path: str) -> bool:
            below = path[len(top) :].strip("/")
            visit = _Visit(path, os.path.join(spelled, below) if below else spelled)
            depth = below.count("/") + bool(below)
            try:
                matched = depth >= self._depths["-mindepth"] and self._test(visit)
            except (OSError, ValueError, re.error):
                return False
            if visit.pruned or depth >= self._depths["-maxdepth"] or os.path.basename(path) in CACHES:
                closed.add(path)
            return visit.acted if self._acts else matched

        if acts_on(top):
            yield top
        if top not in closed:
            yield from (
                entry.path for entry in walk(top, lambda folder: folder.path not in closed) if acts_on(entry.path)
            )

    def _next(self) -> str:
        return self._words.popleft() if self._words else ""

    def _either(self) -> _Test:
        choices: list[list[_Test]] = [[]]
        while (word := self._next()) not in ("", ")"):
            if word in ("-o", "-or"):
                choices.append([])
            elif word not in ("-a", "-and"):
                choices[-1].append(self._primary(word))
        return lambda visit: any(all(test(visit) for test in tests) for tests in choices)

    def _primary(self, word: str) -> _Test:
        if word == "(":
            return self._either()
        if word in ("!", "-not"):
            inner = self._primary(self._next())
            return lambda visit: not inner(visit)
        if word in (*FIND_RUNS, "-delete", "-print", "-print0", "-printf", "-ls"):
            while word in FIND_RUNS and self._next() not in ("", ";", "+"):
                pass
            self._acts = True
            return _act
        if word == "-prune":
            return _prune
        if word == "-empty":
            return lambda visit: not (os.listdir if os.path.isdir(visit.path) else os.path.getsize)(visit.path)
        if word in _NO_OPERAND or not word.startswith("-"):
            return lambda visit: True
        operand = self._next()
        if word in self._depths and operand.isdecimal():
            self._depths[word] = int(operand[:4])
            return lambda visit: True
        return lambda visit: _holds(word, operand, visit)


def _act(visit: _Visit) -> bool:
    visit.acted = True
    return True


def _prune(visit: _Visit) -> bool:
    visit.pruned = True
    return True


def _holds(test: str, operand: str, visit: _Visit) -> bool:
    """A test that we do not know matches nothing: in doubt, we stay silent."""
    if test in ("-name", "-iname", "-path", "-ipath", "-wholename"):
        subject = os.path.basename(visit.printed.rstrip("/")) if test in ("-name", "-iname") else visit.printed
        return fnmatch.fnmatchcase(*((subject.lower(), operand.lower()) if test[1] == "i" else (subject, operand)))
    found = os.lstat(visit.path)
    if test == "-type":
        return any(_TYPES[letter](found.st_mode) for letter in operand if letter in _TYPES)
    if test in _SECONDS:
        return _compares((time.time() - found.st_mtime) // _SECONDS[test], operand)
    if test == "-size":
        return _compares(math.ceil(found.st_size / _BYTES.get(operand[-1:], 512)), operand.rstrip("bckMG"))
    return test in ("-user", "-group", "-regextype")


def _compares(value: float, operand: str) -> bool:
    wanted = abs(float(operand))
    return value > wanted if operand[0] == "+" else value < wanted if operand[0] == "-" else value == wanted
