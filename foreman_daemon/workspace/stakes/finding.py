"""Which paths GNU's or BSD's `find` acts on. Its expression is evaluated here; nothing is run."""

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
from foreman_daemon.judge.guard.effects.targets import basic_regex
from foreman_daemon.judge.readers.disposable import CACHES
from foreman_daemon.judge.readers.shell.runner import FIND_RUNS
from foreman_daemon.workspace.stakes.search import Search

MOST_WORDS = 400
_OWN_OPTIONS = r"-[EHLPXdsx]+|-f|-O\d|--"
_ALWAYS = r"-(d|depth|xdev|mount|true|follow|readable|writable|noleaf|daystart|(no)?warn|(no)?ignore_readdir_race)"
_ALONE = ("-executable", "-nouser", "-nogroup", "-xattr", "-acl", "-sparse", "-quit")
_SECONDS = {"time": 86400, "min": 60}
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_BYTES = {"c": 1, "k": 2**10, "M": 2**20, "G": 2**30}
_TYPES = {"f": stat.S_ISREG, "d": stat.S_ISDIR, "l": stat.S_ISLNK}


@dataclass(slots=True)
class _Visit:
    path: str
    printed: str  # As `find` spells it.
    depth: int
    guess: bool  # For a test whose result cannot be told.
    guessed: bool = False
    acted: bool = False
    pruned: bool = False


_Test = Callable[[_Visit], bool]


def found_by(cwd: str, words: Sequence[str], search: Search) -> Iterator[tuple[str, str]]:
    """Each path, with the line that is printed for it."""
    if len(words) > MOST_WORDS:
        raise ValueError(f"the `find` has more than {MOST_WORDS} words")
    rest, starts, extended = deque(words), [], any(re.search("extended|egrep|awk", word) for word in words)
    while rest and (re.fullmatch(_OWN_OPTIONS, rest[0]) or not rest[0].startswith(("-", "(", "!"))):
        if (word := rest.popleft()).startswith("-"):
            extended |= "E" in word
        else:
            starts.append(word)
    expression = _Expression(rest, cwd, extended, search)
    for start in starts or ["."]:
        if not re.search(r"[*?]", start):
            yield from expression.search(absolute(cwd, start), start)
            continue
        for top in search.glob(absolute(glob.escape(cwd), start)):
            yield from expression.search(top, top if start.startswith("/") else _respelled(top, cwd, start))


def _respelled(path: str, cwd: str, start: str) -> str:
    return "./" * start.startswith("./") + os.path.relpath(path, cwd)


class _Expression:
    def __init__(self, words: deque[str], cwd: str, extended: bool, search: Search) -> None:
        self._words, self._cwd, self._extended, self._search, self._acts = words, cwd, extended, search, False
        self._depths = {"-mindepth": 0, "-maxdepth": 1000}
        self._test = self._either(negated=False)

    def search(self, top: str, spelled: str) -> Iterator[tuple[str, str]]:
        closed: set[str] = set()

        def acted_on(path: str) -> Iterator[tuple[str, str]]:
            below = path[len(top) :].strip("/")
            printed, depth = os.path.join(spelled, below) if below else spelled, below.count("/") + bool(below)
            visits = [self._visit(_Visit(path, printed, depth, True))]
            if visits[0].guessed:
                visits.append(self._visit(_Visit(path, printed, depth, False)))
            deepest = depth >= self._depths["-maxdepth"] or os.path.basename(path) in CACHES
            if deepest or all(visit.pruned for visit in visits):
                closed.add(path)
            if any(visit.acted for visit in visits):
                yield path, printed

        if self._search.exists(top):
            yield from acted_on(top)
            for entry in self._search.walk(top, lambda folder: folder.path not in closed) if top not in closed else ():
                yield from acted_on(entry.path)

    def _visit(self, visit: _Visit) -> _Visit:
        matched = visit.depth >= self._depths["-mindepth"] and self._test(visit)
        visit.acted |= matched and not self._acts
        return visit

    def _next(self) -> str:
        return self._words.popleft() if self._words else ""

    def _either(self, negated: bool) -> _Test:
        choices: list[list[_Test]] = [[]]
        while (word := self._next()) not in ("", ")"):
            if word in ("-o", "-or"):
                choices.append([])
            elif word not in ("-a", "-and"):
                choices[-1].append(self._primary(word, negated))
        return lambda visit: any(all(test(visit) for test in tests) for tests in choices)

    def _primary(self, word: str, negated: bool) -> _Test:
        if word == "(":
            return self._either(negated)
        if word in ("!", "-not"):
            inner = self._primary(self._next(), not negated)
            return lambda visit: not inner(visit)
        if word in (*FIND_RUNS, "-delete", "-print", "-print0", "-printf", "-ls"):
            while word in FIND_RUNS and self._next() not in ("", ";", "+"):
                pass
            self._acts = True
            return _act
        if word == "-prune":
            return _prune
        counts_depth = word == "-depth" and self._words and re.fullmatch(r"[+-]?\d+", self._words[0])
        if not counts_depth and (re.fullmatch(_ALWAYS, word) or word == "-false" or not word.startswith("-")):
            return lambda visit: word != "-false"
        operand = "" if word in (*_ALONE, "-empty") else self._next()
        if word in self._depths and operand.isdecimal():
            self._depths[word] = int(operand[:4])
            return lambda visit: True
        return lambda visit: self._tried(word, operand, visit, negated)

    def _tried(self, test: str, operand: str, visit: _Visit, negated: bool) -> bool:
        try:
            holds = self._holds(test, operand, visit)
        except (OSError, ValueError, IndexError):
            holds = None
        if holds is None:
            visit.guessed = True
            self._search.doubt = self._search.doubt or f"the test `{f'{test} {operand}'.strip()[:80]}` cannot be tried"
        return visit.guess != negated if holds is None else holds

    def _holds(self, test: str, operand: str, visit: _Visit) -> bool | None:
        if test in ("-name", "-iname", "-path", "-ipath", "-wholename"):
            subject = os.path.basename(visit.printed.rstrip("/")) if test in ("-name", "-iname") else visit.printed
            return fnmatch.fnmatchcase(*((subject.lower(), operand.lower()) if test[1] == "i" else (subject, operand)))
        if test in ("-regex", "-iregex"):
            pattern = operand if self._extended else basic_regex(operand, escaped="|(){}")
            return self._search.matches("(?i)" * (test == "-iregex") + f"^(?:{pattern})$", visit.printed)
        found = os.lstat(visit.path)
        if age := re.fullmatch(r"-[acmB](time|min)", test):
            if operand[-1] in _UNITS:
                return _compares((time.time() - found.st_mtime) / _UNITS[operand[-1]], operand[:-1])
            return _compares((time.time() - found.st_mtime) // _SECONDS[age[1]], operand)
        match test:
            case "-type":
                return any(_TYPES[letter](found.st_mode) for letter in operand if letter in _TYPES)
            case "-xtype" if operand == "l":
                return not os.path.exists(visit.path)
            case "-size":
                return _compares(math.ceil(found.st_size / _BYTES.get(operand[-1:], 512)), operand.rstrip("bckMG"))
            case "-empty":
                return not (os.listdir(visit.path) if stat.S_ISDIR(found.st_mode) else found.st_size)
            case "-newer":
                return found.st_mtime > os.stat(absolute(self._cwd, operand)).st_mtime
            case "-depth":
                return _compares(visit.depth, operand)
            case "-executable":
                return os.access(visit.path, os.X_OK)
        return True if test in ("-user", "-group", "-regextype") else None


def _act(visit: _Visit) -> bool:
    visit.acted = True
    return True


def _prune(visit: _Visit) -> bool:
    visit.pruned = True
    return True


def _compares(value: float, operand: str) -> bool:
    wanted = abs(float(operand))
    return value > wanted if operand[0] == "+" else value < wanted if operand[0] == "-" else value == wanted
