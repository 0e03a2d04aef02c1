"""Tells whether a command runs tests, and which ones it asks for."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass

from foreman_daemon.core.ledger import RunScope
from foreman_daemon.core.script import Command
from foreman_daemon.core.text import excerpt

MOST_WORDS = 24
WORD_LIMIT = 160

_RUNNERS = {
    **dict.fromkeys(["pytest", "py.test", "unittest", "nosetests", "nose2", "tox", "nox"], "python"),
    **dict.fromkeys(["jest", "vitest", "mocha", "_mocha", "ava", "tap", "jasmine"], "javascript"),
    "rspec": "ruby",
    "gotestsum": "go",
    **dict.fromkeys(["ctest", "phpunit", "bats", "prove"], ""),
}
_WITH_SUBCOMMAND = {"go": "go", "cargo": "rust", "dotnet": "dotnet", "manage.py": "python", "django-admin": "python"}
_WITH_SUBCOMMAND |= {"django": "python", "setup.py": "python", "playwright": "javascript", "deno": "javascript"}
_JVM = {"mvn", "mvnw", "gradle", "gradlew"}
_TASK_RUNNERS = {"make", "gmake", "just", "task", "rake", "npm", "pnpm", "yarn", "bun", "turbo", "nx", "lerna"}
_TASK_RUNNERS |= {
    "hatch",
    "pdm",
    "poe",
    "invoke",
    "composer",
    "mix",
    "swift",
    "bazel",
    "sbt",
    "flutter",
    "dart",
    "rails",
}
_TASK_RUNNERS |= {"ng", "zig", "stack", "cabal", "meson", "mise", "react-scripts"}
_LAUNCHERS = {"coverage", "nyc", "c8", "pnpm", "yarn"}
_INSTALLS = {
    "install",
    "i",
    "add",
    "remove",
    "uninstall",
    "update",
    "list",
    "ls",
    "show",
    "view",
    "info",
    "why",
    "logs",
}
_INTERPRETER = r"(?:python|pypy)[\d.]*|node|tsx|ts-node|deno|bun|ruby|perl|php|bash|sh|zsh|Rscript|lua|julia"
_TEST_TASK = r"(?:.*[:_-])?(?:tests?|specs?|unit|e2e|unittests?)(?:[:_-].*)?|t|check|ci|verify|coverage|cov"
_TEST_SCRIPT = r"(?:run[_-]?)?(?:all[_-]?)?tests?(?:\.(?:sh|py))?"

_NO_RUN = {"--version", "--help", "-h", "--collect-only", "--co", "--no-run", "--list", "-list", "--listTests"}
_NO_RUN |= {"--dry-run", "--fixtures", "--markers", "--list-tests", "-DskipTests", "-DskipTests=true"}
_NO_RUN |= {"-Dmaven.test.skip", "-Dmaven.test.skip=true"}
_FILTERS = {"-k", "-t", "--testNamePattern", "--test-name-pattern", "-g", "--grep", "--fgrep", "-run", "--filter"}
_FILTERS |= {"--tests", "-Dtest", "--example", "-m", "--tag"}
_EXCLUDERS = {"--deselect", "--ignore", "--ignore-glob", "--exclude", "--testPathIgnorePatterns", "-skip", "--skip"}
_EXCLUDERS |= {"--test-skip-pattern", "--exclude-pattern"}
_VALUED = {"-n", "-p", "-c", "-o", "-W", "-C", "-j", "-e", "-f", "--tb", "--maxfail", "--timeout", "-timeout", "-count"}
_VALUED |= {"--config", "--rootdir", "--settings", "--parallel", "--verbosity", "--reporter", "--test-reporter", "-R"}
_VALUED |= {"--require", "--import", "--loader", "--features", "--package", "--manifest-path", "-tags", "--format"}
_VALUED |= {"--cov", "--cov-report", "--junitxml", "--color", "--logger", "--configuration", "--prefix", "--project"}
_VALUED |= {"--test", "--bin", "--profile", "-pl", "--durations", "--pattern", "--dist", "--env", "--workspace"}


@dataclass(frozen=True, slots=True)
class Program:
    """A script or a binary that a command runs."""

    path: str = ""  # Absolute. Empty for code given in the command.
    code: str = ""


def selection_of(command: Command) -> RunScope | None:
    """Which tests the command asks for. None if it is not known to run any."""
    if _NO_RUN.intersection(command.argv):
        return None
    found = _runner(command.argv)
    if not found:
        return None
    selection, arguments = found
    selection.folder = "" if command.remote else command.cwd or ""
    _choose(selection, [*arguments, *command.assignments.get("PYTEST_ADDOPTS", "").split()])
    return selection


def runs_a_task(command: Command) -> bool:
    """Whether it runs whatever the project has set up, which may be tests under any name."""
    return (
        command.program in _TASK_RUNNERS
        or command.program in ("cargo", "pre-commit")
        or " up" in " ".join(command.argv[:5])
    )


def program_of(command: Command) -> Program | None:
    if not command.argv:
        return None
    first, *rest = command.argv
    if command.program in ("go", "cargo", "dotnet") and rest[:1] == ["run"]:
        return Program()
    if not re.fullmatch(_INTERPRETER, command.program):
        is_local = "/" in first and not re.match(r"/(?:usr|s?bin|opt)/|.*(?:venv/|node_modules/)", first)
        return Program(command.path(first) or first) if is_local else None
    for index, word in enumerate(rest):
        if word in ("-m", "--check", "--version", "-V", "-n") or re.fullmatch(r"-\w*pi\S*|-i\S*", word):
            return None
        if word in ("-c", "-e", "-p", "--eval", "-r"):
            return Program(code=" ".join(rest[index + 1 : index + 2]))
        if not word.startswith("-") and word != "run":
            return Program(command.path(word) or word)
    return Program(code=command.stdin) if command.stdin else None


def _runner(argv: Sequence[str]) -> tuple[RunScope, Sequence[str]] | None:
    if not argv:
        return None
    program, rest = posixpath.basename(argv[0]), argv[1:]
    if program in _RUNNERS:
        own = program in ("tox", "nox")  # What follows `--` goes to the runner inside.
        arguments = _after(rest, "--") if own else [word for word in rest if word not in ("run", "discover")]
        return RunScope(language=_RUNNERS[program]), arguments
    if program in _WITH_SUBCOMMAND and (word := next((w for w in rest[:3] if w in ("test", "t", "nextest")), None)):
        return RunScope(language=_WITH_SUBCOMMAND[program]), [w for w in _after(rest, word) if w != "run"]
    if program in _JVM:
        return _jvm_runner(rest)
    if program in ("node", "tsx") and "--test" in rest:
        return RunScope(language="javascript"), [word for word in rest if word != "--test"]
    if re.fullmatch(_TEST_SCRIPT, program) and (program != "test" or re.search(r"(?<!usr)(?<!^)/", argv[0])):
        return RunScope(), rest
    return _inner_runner(program, rest) or _task(program, rest)


def _jvm_runner(words: Sequence[str]) -> tuple[RunScope, Sequence[str]] | None:
    goal = r"(?:\S*:)?(?:\w*[tT]est|check|build|verify|package|install)"
    leaves_out_tests = re.search(r"(?:-x|--exclude-task) \S*(?:\btest|\bcheck)(?: |$)", " ".join(words[:MOST_WORDS]))
    if leaves_out_tests or not any(re.fullmatch(goal, word) for word in words):
        return None
    chosen = [word for before, word in zip(["", *words], words, strict=False) if word[:1] == "-" or before == "--tests"]
    return RunScope(language="jvm"), chosen


def _inner_runner(program: str, words: Sequence[str]) -> tuple[RunScope, Sequence[str]] | None:
    """The runner in `python -m pytest`, `coverage run -m pytest` or `yarn jest`."""
    if re.fullmatch(_INTERPRETER, program):
        start = next((i for i, word in enumerate(words) if word[:1] != "-" and words[i - 1] not in ("-W", "-X")), None)
        return None if start is None or {"-c", "-e"} & set(words[:start]) else _runner(words[start : start + 200])
    if program not in _LAUNCHERS or _INSTALLS.intersection(words[:2]):
        return None
    known = _RUNNERS.keys() | _WITH_SUBCOMMAND.keys() | _JVM | {"python", "python3", "node", "make", "rake"}
    starts = [i for i, word in enumerate(words[:12]) if posixpath.basename(word) in known]
    return _runner(words[starts[0] :]) if starts else None


def _task(program: str, words: Sequence[str]) -> tuple[RunScope, Sequence[str]] | None:
    if program not in _TASK_RUNNERS or (
        program in ("npm", "pnpm", "yarn", "bun") and {"ci", *_INSTALLS} & {*words[:1]}
    ):
        return None
    name = next((word for word in words[:8] if word[:1] != "-" and re.fullmatch(_TEST_TASK, word[:80])), None)
    if name is None:
        return None
    whole = re.fullmatch(r"tests?|t|spec|check|ci|verify|coverage|cov|.*[:_-](?:all|ci|run|cov\w*)", name)
    passed_on = program in ("npm", "pnpm", "yarn", "bun", "rails", "mix")
    return RunScope(task="" if whole else excerpt(name, WORD_LIMIT)), _after(words, name) if passed_on else []


def _after(words: Sequence[str], mark: str) -> Sequence[str]:
    return words[words.index(mark) + 1 :] if mark in words else []


def _choose(selection: RunScope, arguments: Sequence[str]) -> None:
    words = (excerpt(word, WORD_LIMIT) for word in arguments[:MOST_WORDS])
    for word in words:
        flag, equals, value = word.partition("=")
        if flag in _FILTERS or flag in _EXCLUDERS or flag in _VALUED:
            value = value if equals else next(words, "")
            if flag in _EXCLUDERS or (flag in ("-g", "--grep") and {"-i", "--invert"} & {*arguments}):
                selection.excluded.append(value)
            elif flag in _FILTERS or (flag, selection.language) == ("-e", "ruby"):
                selection.filters.append(value)
        elif word[:1] != "-" and not word.isdigit() and word not in (".", "./...", "..."):
            (selection.filters if selection.language == "rust" else selection.targets).append(word)
