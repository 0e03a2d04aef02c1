"""Finds the commands of checks in what people write."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from foreman_daemon.core.case import Place
from foreman_daemon.core.checks import NOT_OF_CODE, CheckKind
from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers.checks.commands import checks_of
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.checks.tools import TASK_WORDS
from foreman_daemon.judge.readers.shell.reader import read_script

LONGEST = 200

_NOWHERE = Place("/project", None, "/home", "/data")
# A pattern to be filled in, more than one command, a folder, or a word that is only by chance a program's name.
_INEXACT = re.compile(
    r"[<>{}\[\]$|;…]|(?<!/)\.\.\.|path/to|\b(?:your|my|foo)[_-]|^\S*/$|^(?:build|standard|act|cc|tests?|coverage)$"
    r"|^(?!\.|(?:scripts?|bin|tools|ci|vendor|venv|node_modules)/)\S*/[\w-]*$"
)
_TASK = "|".join(word for known, kinds in TASK_WORDS if kinds for word in known.split())
_UNMARKED = re.compile(
    r"`[^`\n]*`|(?<![\w./`-])((?:(?:uv|poetry) run |npx |bunx |python3? -m )?"
    rf"(?:(?:(?:npm|pnpm|yarn|bun|mise|deno)(?: run| task)?|cargo|dotnet|ruff|mvn|(?:\./)?gradlew?"
    rf"|(?<=[Rr]un )(?:make|just|go)) (?:{_TASK})(?:[:-]\w+)*|pytest|mypy|pyright|tsc|eslint|rubocop)"
    r"(?: (?:--?[a-zA-Z][\w=-]*|\./\.\.\.|\.(?!\S)|[\w.-]*/(?:[\w/.-]*[\w/])?))*)(?![\w/-]|\.\w)",
    re.ASCII,
)


def mark_checks(text: str) -> str:
    """Puts backticks round the usual checks, where they have none."""
    return _UNMARKED.sub(lambda found: f"`{found[1]}`" if found[1] else found[0], text)


def names_a_check(text: str) -> bool:
    """Between backticks."""
    return any(checks_in(each) for each in re.findall(r"`([^`\n]+)`", text))


def simple_command(text: str) -> Command | None:
    commands = read_script(text, _NOWHERE, {}).commands if len(text) <= LONGEST else ()
    return commands[-1] if commands else None


@lru_cache(maxsize=1024)
def kinds_of(text: str) -> frozenset[CheckKind]:
    """What a command may check. Nothing, if it installs, deploys or is told to rewrite files."""
    if not re.fullmatch(r"[\w./][ -~]*", text) or _INEXACT.search(text) or not (command := simple_command(text)):
        return frozenset()
    checks = checks_of(command)
    if any(check.fixes or (check.kind in NOT_OF_CODE and not check.maybe) for check in checks):
        return frozenset()
    if selection_of(command):
        return frozenset({CheckKind.TESTS})
    sure = frozenset(check.kind for check in checks if not check.maybe)
    return sure or frozenset(check.kind for check in checks if check.is_task and check.kind not in NOT_OF_CODE)


def steps_in(line: str, folder: str = "") -> Iterator[tuple[str, str]]:
    """Each part of `a && b`, with the folder that a `cd` has led to. People write each `cd` from the top."""
    for step in map(str.strip, line.removeprefix("$ ").split("&&")):
        if step.startswith("cd "):
            target = step[3:].strip()
            folder = posixpath.normpath(posixpath.join(folder if target.startswith("..") else "", target))
        yield step, "" if folder == "." else folder


def checks_in(line: str, folder: str = "") -> list[tuple[str, str]]:
    """Those of its steps that are checks, in a folder of the project."""
    steps = steps_in(line, folder)
    return [(step, at) for step, at in steps if kinds_of(step) and re.fullmatch(r"(?:\w[\w./-]*)?", at)]
