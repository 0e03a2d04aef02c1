"""What a command does for the code, so that two spellings of one check compare equal."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks import signs
from foreman_daemon.judge.readers.checks.commands import Check, checks_of, formatter_of
from foreman_daemon.judge.readers.checks.invocation import program_of, runs_a_task, selection_of
from foreman_daemon.judge.readers.checks.tools import language_of_tool
from foreman_daemon.judge.readers.shell.options import names

FORMAT, BROWSER, OWN_JOB, ANYTHING = "format", "browser tests", "own job", "anything"
OF_CODE = (CheckKind.LINT, CheckKind.TYPES, CheckKind.BUILD)

_RUN_ANY_TOOL = names("pre-commit prek lefthook lint-staged tox nox act")
_PICK_RULES = names("--select --extend-ignore --disable --disable-error-code --only --enable-only --isolated")
_TAKE_FOLDERS = names("ruff mypy pyright eslint biome")  # By whose output they print.
_SAME_TOOL = {
    "vue-tsc": "tsc",
    "tsgo": "tsc",
    "basedpyright": "pyright",
    "dmypy": "mypy",
    "markdownlint-cli2": "markdownlint",
}
_ALSO_RUNS = {"golangci-lint run": ("lint", "go"), "next lint": ("lint", "eslint")}
_ALSO_RUNS |= dict.fromkeys(("biome check", "biome ci"), (FORMAT, "biome"))


@dataclass(frozen=True, slots=True)
class CheckPurpose:
    name: str  # A `CheckKind`, or one of the four above.
    tool: str = ""  # Empty if it may be any.
    language: str = ""  # The same.
    files: tuple[str, ...] = ()  # As written, if it is given nothing but files, or nothing but folders.
    is_narrow: bool = False  # It picks some of the tests, or of the rules.
    is_sure: bool = True  # Otherwise it may only be included.

    def is_met_by(self, other: "CheckPurpose") -> bool:
        pairs = ((self.tool, other.tool), (self.language, other.language))
        is_alike = other.name == self.name and all(one == two or not (one and two) for one, two in pairs)
        return other.name == ANYTHING or (is_alike and (self.is_narrow or not other.is_narrow))


def purposes_of(command: Command) -> tuple[CheckPurpose, ...]:
    """A program that is no known check has a job of its own. A task or a script that we know nothing of may be any."""
    found = [*_of_tests(command), *(each for check in checks_of(command) for each in _of_check(check, command))]
    if (formatter := formatter_of(command).partition(" ")[0]) and not found:
        found.append(CheckPurpose(FORMAT, formatter, language_of_tool(formatter)))
    if any(each.is_sure for each in found) or not command.argv:
        return tuple(found)
    program = program_of(command)
    is_hidden = runs_a_task(command) and command.program != "cargo" and not checks_of(command)
    is_hidden |= bool(program and _may_be_a_check(program.path))
    name = posixpath.basename(program.path) if program and program.path else command.program
    return (*found, CheckPurpose(OWN_JOB, name), *[CheckPurpose(ANYTHING, is_sure=False)] * is_hidden)


def _of_tests(command: Command) -> Iterator[CheckPurpose]:
    if scope := selection_of(command):
        name = (
            BROWSER
            if {"playwright", "cypress"}.intersection(map(posixpath.basename, command.argv[:2]))
            else CheckKind.TESTS
        )
        is_narrow = bool(scope.filters or _only_files(tuple(each.partition("::")[0] for each in scope.targets)))
        yield CheckPurpose(name, language=scope.language, is_narrow=is_narrow)


def _of_check(check: Check, command: Command) -> Iterator[CheckPurpose]:
    program, language = check.tool.partition(" ")[0], language_of_tool(check.prints)
    if check.kind not in OF_CODE:
        return
    if check.maybe or check.is_task or program in _RUN_ANY_TOOL:
        yield CheckPurpose(check.kind, language=language or language_of_tool(program), is_sure=not check.maybe)
        yield from [CheckPurpose(FORMAT, is_sure=False)] * (check.kind is CheckKind.LINT)
        return
    name = FORMAT if check.prints == "formatter" else check.kind
    flags = {word.partition("=")[0] for word in command.argv}
    is_narrow = bool(flags & _PICK_RULES or (check.prints == "ruff" and flags & {"--ignore", "--diff"}))
    places = _only_files(check.targets) or _only_folders(check, command)
    yield CheckPurpose(name, _SAME_TOOL.get(program, program), language or language_of_tool(program), places, is_narrow)
    if check.tool in _ALSO_RUNS:
        yield CheckPurpose(*_ALSO_RUNS[check.tool], is_sure=False)


def _only_files(targets: tuple[str, ...]) -> tuple[str, ...]:
    return targets if all(paths.is_source(each) and not re.search(r"[*${]", each) for each in targets) else ()


def _only_folders(check: Check, command: Command) -> tuple[str, ...]:
    """A word after an option may be its value."""
    values = {word for flag, word in pairwise(command.argv) if flag.startswith("-")}
    are_plain = all(re.fullmatch(r"(?:\./)?\w[\w/-]*", each) and each not in values for each in check.targets)
    return check.targets if check.prints in _TAKE_FOLDERS and are_plain and "." not in command.argv else ()


def _may_be_a_check(path: str) -> bool:
    name = posixpath.basename(path)
    is_a_tool = not paths.language_of(name) or re.search(r"/(?:scripts?|bin|tools|ci|hack)/|lint|format", path)
    return bool(path and (is_a_tool or signs.is_named_like_a_check(name)))
