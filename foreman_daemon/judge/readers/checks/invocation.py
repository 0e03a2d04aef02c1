"""Tells whether a command runs tests, and which ones it asks for."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from foreman_daemon.core.evidence import RunScope
from foreman_daemon.core.script import Command, Word
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.runners import RUNNERS
from foreman_daemon.judge.readers.checks.runners.entry import Runner
from foreman_daemon.judge.readers.shell.options import names
from foreman_daemon.judge.readers.shell.programs import passive
from foreman_daemon.judge.readers.task_calls import read_task_call

MOST_WORDS = 24
WORD_LIMIT = 160

PACKAGE_MANAGERS = names("npm pnpm yarn bun")
TASK_RUNNERS = PACKAGE_MANAGERS | names("make gmake just task rake turbo nx lerna poe invoke composer mise mage")
NOT_TASKS = names("install i get add remove uninstall update list ls show view info why logs init create config")
_HAVE_TASKS = TASK_RUNNERS | names(
    "hatch pdm mix swift bazel sbt flutter dart rails ng zig stack cabal meson react-scripts dune"
)
_PASS_ON = PACKAGE_MANAGERS | names("just mise poe invoke composer hatch pdm react-scripts bazel nx")
_LAUNCHERS = names("coverage nyc c8 pnpm yarn")
# To these, `test` is a folder, a database or an account.
_TAKE_A_NAME = names(
    "mkdir rmdir rm cp mv ln touch chmod chown tar zip unzip rsync scp ssh git gh code vim vi nano open man find sort "
    "tee sed awk fd cloc psql mysql mongo mongosh sqlite3 createdb dropdb useradd su passwd export unset source black "
    "isort flake8 pylint mypy pyright eslint prettier rubocop gofmt shellcheck virtualenv venv docker kubectl pip"
)
_READ_FOLDERS = r"(?:dart|flutter|swift) (?:format|analyze)|deno (?:fmt|lint|check)|mix format"  # The same.
_INTERPRETER = r"(?:python|pypy)[\d.]*|node|tsx|ts-node|deno|bun|ruby|perl|php|bash|sh|zsh|Rscript|lua|julia"
_TEST_TASK = r"(?:.*[:_-])?(?:(?:run)?tests?|specs?|unit|e2e|unittests?)(?:[:_-].*)?|t|check|ci|verify|coverage|cov"
_WHOLE_TASK = r"(?:run)?tests?|t|spec|check|ci|verify|coverage|cov|.*[:_-](?:all|ci|run|cov\w*)"
_OTHER_TASK = r"(?:lint|fmt|format|build|clean|check|type-?check|types|docs?|clippy|vet|tests?)(?:[:_-].*)?"
_SELECTING_VARIABLE = (
    r"(?:PY)?TEST_?(?:ARGS|(?:ADD)?OPTS|FLAGS|NAMES?|FILES?|FILTER|PATTERN|PATH)|SPEC_OPTS|GOFLAGS|"
    r"ARGS|TESTS?|SPECS?|FILES?|FILTER|PATTERN|PKGS?|PACKAGES?|RUN"
)
_TEST_VERB = r"(?:run-?)?tests?|tests?:\S+|spec|eunit"
_TEST_SCRIPT = r"(?:run[_-]?)?(?:all[_-]?)?tests?(?:\.(?:sh|py))?"

_NO_RUN = names(
    "--version --help -h --collect-only --co --no-run --list -list --listTests --dry-run --fixtures --markers "
    "--list-tests"
)
_VALUED = names("-n -c -o -C -j -e -f --timeout --config --reporter --color --prefix")
_NO_OPERAND = r"-.*|\d[\d.]*|true|false"
_EVERYTHING = names(". ./... ... //...")
# Whatever the runner, an option with such a name chooses among the tests.
_CHOOSES = re.compile(
    r"(?i)-(?!.*(?:cov|junit|report|log|warn|\bno-))"
    r".*(?:filter|grep|shard|splits|partition|affected|focus|suite|label|excludedgroups)"
)


@dataclass(frozen=True, slots=True)
class Program:
    """A script or a binary that a command runs."""

    path: str = ""  # Absolute. Empty for code given in the command.
    code: str = ""


@dataclass(frozen=True, slots=True)
class _Invocation:
    runner: Runner
    arguments: Sequence[str]
    task: str = ""


def selection_of(command: Command) -> RunScope | None:
    """Which tests the command asks for. None if it is not known to run any."""
    if not command.argv or _NO_RUN.intersection(command.argv):
        return None
    found = _runner(command.argv) or _by_name(command)
    if not found or re.fullmatch(_READ_FOLDERS, " ".join(command.argv[:2])):
        return None
    folder = "" if command.remote else excerpt(command.cwd or "", 300)
    scope = RunScope(language=found.runner.language, folder=folder, task=found.task and excerpt(found.task, WORD_LIMIT))
    call = read_task_call(command.argv)
    if call and folder and (goal := command.path(Word(call.folder))) and goal != command.cwd:
        scope = scope.model_copy(update={"folder": excerpt(goal, 300), "sent_from": folder})
    members = [f"--workspace={name}" for name in call.members or ()] if call else []
    variables = _in_variables(f"{name}={value}" for name, value in command.assignments.items())
    return _narrowed(scope, found.runner, [*found.arguments, *members, *variables])


def runner_of(command: Command) -> Runner | None:
    """Behind a task or a script it has no name."""
    found = _runner(command.argv) if command.argv else None
    return found.runner if found else None


def runs_a_task(command: Command) -> bool:
    """Whether it runs whatever the project has set up, which may be tests under any name."""
    return (
        command.program in _HAVE_TASKS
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


@cache
def _listed() -> dict[str, list[tuple[str, Runner]]]:
    """By program: the subcommand, if it needs one, and the runner."""
    index: dict[str, list[tuple[str, Runner]]] = {}
    for runner in RUNNERS:
        for spelling in filter(None, runner.commands.split(", ")):
            program, _, verb = spelling.partition(" ")
            index.setdefault(program, []).append((verb, runner))
    return index


@cache
def _hidden() -> Runner:
    """Behind a task or a script there may be any runner, so the options of the usual ones all count."""
    usual = [runner for runner in RUNNERS if runner.language in ("python", "javascript", "go", "jvm")]
    options = zip(*((one.filters, one.excludes, one.narrows, one.valued) for one in usual), strict=True)
    filters, excludes, narrows, valued = map(" ".join, options)
    return Runner(
        "", filters=filters, excludes=excludes, narrows=f"{narrows} --workspace -w", valued=f"{valued} --workspace -w"
    )


def _runner(argv: Sequence[str]) -> _Invocation | None:
    program, rest = argv[0].rpartition("/")[2], argv[1:]
    for verb, runner in _listed().get(program, ()):
        has_verb = verb in (rest if verb[:1] == "-" else rest[:3]) and rest[0] not in NOT_TASKS
        if verb and not (has_verb and (verb == "run" or rest[0] != "run")):
            continue
        if runner.unless and re.search(runner.unless, " ".join(rest[:MOST_WORDS])):
            return None
        if runner.goals and not any(re.fullmatch(runner.goals, word[:WORD_LIMIT]) for word in rest):
            return None
        if runner.operands == "passed on":
            return _Invocation(replace(_hidden(), language=runner.language), _after(rest, "--"))
        arguments = _after(rest, verb) if verb[:1].isalpha() else rest
        return _Invocation(runner, [word for word in arguments if word not in ("run", "discover")])
    is_script = "test" in program and re.fullmatch(_TEST_SCRIPT, program)
    if is_script and argv[0] not in ("test", "/bin/test", "/usr/bin/test"):
        return _Invocation(_hidden(), rest)
    return _inner_runner(program, rest) or _task(program, rest)


def _inner_runner(program: str, words: Sequence[str]) -> _Invocation | None:
    """The runner in `python -m pytest`, `coverage run -m pytest` or `yarn jest`."""
    if re.fullmatch(_INTERPRETER, program):
        start = next((i for i, word in enumerate(words) if word[:1] != "-" and words[i - 1] not in ("-W", "-X")), None)
        return None if start is None or {"-c", "-e"} & set(words[:start]) else _runner(words[start : start + 200])
    if program not in _LAUNCHERS or NOT_TASKS.intersection(words[:2]):
        return None
    known = _listed().keys() | {"python", "python3", "make", "rake"}
    starts = [i for i, word in enumerate(words[:12]) if posixpath.basename(word) in known]
    return _runner(words[starts[0] :]) if starts and "test" not in words[: starts[0]] else None


def _task(program: str, words: Sequence[str]) -> _Invocation | None:
    if program not in _HAVE_TASKS or (program in PACKAGE_MANAGERS and {"ci", *NOT_TASKS} & {*words[:1]}):
        return None
    name = next((word for word in words[:8] if word[:1] != "-" and re.fullmatch(_TEST_TASK, word[:80])), None)
    if name is None:
        return None
    arguments = _given_to_task(program, _after(words, name))
    arguments += ["--affected"] if {"affected", "--affected"} & {*words} else []
    arguments += _in_variables(words)
    return _Invocation(_hidden(), arguments, "" if re.fullmatch(_WHOLE_TASK, name) else name)


def _given_to_task(program: str, words: Sequence[str]) -> list[str]:
    """Of the words after a task's name, those that are neither another task nor an option of the task runner."""
    words = words[: words.index(":::")] if ":::" in words else words
    if program in _PASS_ON:
        return [word for word in words if not (program == "just" and re.fullmatch(_OTHER_TASK, word[:80]))]
    own = words[: words.index("--")] if "--" in words else words
    files = [word for word in own if "=" not in word and re.search("[/.]", word) and paths.is_test(word)]
    return [*files, *filter(_CHOOSES.match, own), *_after(words, "--")]


def _in_variables(settings: Iterable[str]) -> list[str]:
    """The runner's arguments in `make test ARGS='-k cart'` or `TEST=test/cart_test.rb rake test`."""
    pairs = (setting.partition("=") for setting in settings)
    return [word for name, _, value in pairs if re.fullmatch(_SELECTING_VARIABLE, name[:80]) for word in value.split()]


def _by_name(command: Command) -> _Invocation | None:
    """`X test` and `X run test`, of a tool that is not listed."""
    program, words = command.program, command.argv[1:]
    if "run" in command.wrappers and re.fullmatch(_TEST_VERB, command.argv[0]):  # `pixi run test`, unwrapped.
        words = command.argv
    elif words[:1] in (("run",), ("task",)) and not program_of(command):
        words = words[1:]
    if not (words and re.fullmatch(_TEST_VERB, words[0][:80])):
        return None
    takes_a_name = passive(command) or program in _TAKE_A_NAME or re.fullmatch(_INTERPRETER, program)
    if takes_a_name and words is not command.argv:
        return None
    return _Invocation(_hidden(), words[1:], words[0] if ":" in words[0] else "")


def _after(words: Sequence[str], mark: str) -> Sequence[str]:
    return words[words.index(mark) + 1 :] if mark in words else []


def _narrowed(scope: RunScope, runner: Runner, arguments: Sequence[str]) -> RunScope:
    chosen = dict.fromkeys(("targets", "filters", "excluded"), tuple[str, ...]())
    filters, excludes, narrows = names(runner.filters), names(runner.excludes), names(runner.narrows)
    valued = filters | excludes | names(runner.valued) | _VALUED
    words = (excerpt(word, WORD_LIMIT) for word in arguments[:MOST_WORDS])
    for word in words:
        flag, *attached = re.split("[=:]", word, maxsplit=1)
        value = attached[0] if attached else next(words, "") if flag in valued else ""
        if flag in excludes or (flag in ("-g", "--grep") and {"-i", "--invert"} & {*arguments}):
            chosen["excluded"] += (value,)
        elif flag in filters:
            chosen["filters"] += (value,)
        elif flag in narrows or _CHOOSES.match(flag) or f"{flag}={value.partition('=')[0]}" in narrows:
            chosen["filters"] += (f"{flag} {value}".strip(),)
        elif runner.some_goals and re.fullmatch(runner.some_goals, word):
            chosen["filters"] += (f"--goal {word}",)
        elif runner.operands != "nothing" and not (re.fullmatch(_NO_OPERAND, word) or word in _EVERYTHING):
            chosen["filters" if runner.operands == "filters" else "targets"] += (word,)
    return scope.model_copy(update=chosen)
