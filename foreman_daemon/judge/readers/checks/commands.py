"""Tells which checks, other than tests, a command is."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.script import Command
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers.checks.invocation import NOT_TASKS, PACKAGE_MANAGERS, TASK_RUNNERS, WORD_LIMIT
from foreman_daemon.judge.readers.checks.tools import ANY_KIND, TASK_WORDS, TOOLS, Tool
from foreman_daemon.judge.readers.shell.options import names

MOST_WORDS = 40

_NO_RUN = names("--help -h --version -V --watch --collect-only --just-print")
_REHEARSALS = names("--dry-run --dryrun --dry")
_FIXES = names("--fix --write --apply --autocorrect --auto-correct")
_RUN_TASKS = names("hatch pdm pixi pipenv rye deno")
_TAKE_SEVERAL = names("turbo nx just task rake invoke mage")
_BUILD_TOOLS = names("mvn mvnw gradle gradlew")
_VALUED = names(
    "-C -c -f -j -p -r -o -I -e -n --config --config-file --project --prefix --cwd --dir --filter -F --workspace "
    "--select --ignore --extend-select --exclude --output-format --format --ext --max-warnings --line-length --target "
    "--max-line-length --python-version --python --package --features --manifest-path --index-url -i --registry "
    "--group --extra --namespace --context -t --tag --rcfile --disable --cov-report --module --lib -pl -x -d -k -m"
)


@dataclass(frozen=True, slots=True)
class Check:
    kind: CheckKind
    tool: str  # `ruff`, `cargo clippy`, `npm run build`.
    targets: tuple[str, ...] = ()  # Files, folders or packages, as written. With none, the whole project.
    maybe: bool = False  # The command may include this check, as `make check` may any. Only its output can tell.
    fixes: bool = False  # It may also rewrite files. Its result is of the code as it leaves it.
    prints: str = ""  # Whose output to expect. Empty for any of its kind.
    quiet: bool = False  # No output means that it passed.
    is_task: bool = False  # A task or a script of the project's, known only by its name.
    always_zero: bool = False  # It was told to exit with 0 whatever it finds.


def checks_of(command: Command) -> tuple[Check, ...]:
    """At most one check of each kind."""
    argv = _launched(command.argv[:MOST_WORDS])
    flags = {word.partition("=")[0] for word in argv[1:]}
    if not argv or flags & _NO_RUN:
        return ()
    program, operands = posixpath.basename(argv[0]), _operands(argv[1:])
    found: dict[CheckKind, Check] = {}
    tools = _tools(program, operands, flags)
    if not tools and command.wrappers[1:2] == ("run",) and command.wrappers[0] in _RUN_TASKS and "/" not in argv[0]:
        argv, operands = command.wrappers, [argv[0]]  # `pixi run lint`, unwrapped.
    for name, tool, targets in tools or _tasks(argv[0], operands, flags):
        for word in tool.kinds.split():
            kind, maybe = CheckKind(word.rstrip("?")), word.endswith("?")
            if kind not in found or (found[kind].maybe and not maybe):
                found[kind] = Check(
                    kind,
                    excerpt(name, WORD_LIMIT),
                    tuple(excerpt(target, WORD_LIMIT) for target in targets if target not in (".", "./", "./...")),
                    maybe,
                    fixes=bool(flags & _FIXES) or name.endswith("fix"),
                    prints=tool.prints,
                    quiet=tool.quiet and not (command.redirects or command.silenced),
                    is_task=not tools,
                    always_zero="--exit-zero" in flags,
                )
    return tuple(found.values())


def formatter_of(command: Command) -> str:
    """The name that its check has, if the command is a formatter."""
    argv = _launched(command.argv[:MOST_WORDS])
    tools = _tools(posixpath.basename(argv[0]), _operands(argv[1:]), {"--check", "-check", "-l"}) if argv else []
    return next((name for name, tool, _ in tools if tool.prints == "formatter"), "")


@cache
def _by_program() -> dict[str, list[tuple[list[str], Tool]]]:
    index: dict[str, list[tuple[list[str], Tool]]] = {}
    for tool in TOOLS:
        for program, *verbs in map(str.split, tool.spellings.split(",")):
            index.setdefault(program, []).append((verbs, tool))
    return index


def _launched(argv: Sequence[str]) -> Sequence[str]:
    """The tool in `python -m mypy`, `yarn tsc`, `node node_modules/.bin/tsc` or `sh scripts/lint.sh`."""
    if len(argv) < 2:
        return argv
    program = posixpath.basename(argv[0])
    if re.fullmatch(r"(?:python|pypy)[\d.]*|py", program) and "-m" in argv[1:4]:
        return argv[argv.index("-m") + 1 :]
    if re.fullmatch(r"python[\d.]*|node|php|bash|sh", program) and "." in argv[1] and argv[1][0] != "-":
        return [posixpath.join(".", argv[1]), *argv[2:]]
    is_a_tool = argv[1] in ("turbo", "nx", "lerna") or (
        argv[1] in _by_program() and argv[1] not in ("build", "coverage")
    )
    if program in ("yarn", "pnpm", "bun") and is_a_tool:
        return argv[1:]
    return argv


def _operands(words: Sequence[str]) -> list[str]:
    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if word[:1] not in "-+" and before not in _VALUED and not word.isdigit()]


def _tools(program: str, operands: list[str], flags: set[str]) -> list[tuple[str, Tool, list[str]]]:
    program = re.sub(r"(?<=.)@.*|\.[cm]?js$|-[\d.]+$", "", program)  # `eslint@9`, `eslint.js`, `gcc-13`.
    if program == "yarn" and not operands:
        operands = ["install"]
    return [
        (" ".join([program, *verbs]).replace("ruff check", "ruff"), tool, operands[len(verbs) :])
        for verbs, tool in _by_program().get(program, ())
        if operands[: len(verbs)] == verbs
        and (flags & names(tool.needs) if tool.needs else not flags & _REHEARSALS)
        and not flags & names(tool.unless)
    ]


def _tasks(path: str, operands: list[str], flags: set[str]) -> list[tuple[str, Tool, list[str]]]:
    """A task or a script of the project's own is known only by its name."""
    program = posixpath.basename(path)
    if flags & _REHEARSALS or (program == "make" and "-n" in flags):
        return []
    if program in _BUILD_TOOLS:
        goals = [goal for goal in operands if re.search(r"(?i)build|compile|assemble|package|verify|install", goal)]
        tasks = [(f"{program} {goal}", f"build {ANY_KIND}") for goal in goals]
        tasks += [(f"{program} {goal}", _kinds_of(goal)) for goal in operands if goal not in goals]
        tasks = [(name, f"{kinds} install?") for name, kinds in tasks]
    elif program in ("make", "gmake"):
        goals = [goal for goal in operands if "=" not in goal]
        tasks = [(f"make {goal}", _kinds_of(goal)) for goal in goals] or [("make", f"build {ANY_KIND}")]
    elif program in TASK_RUNNERS or program in _RUN_TASKS:
        words = [word for word in operands if word not in ("run", "run-script", "task")]
        words = words[2:] if words[:1] == ["workspace"] else words
        verb = " run" if program in PACKAGE_MANAGERS else ""
        words = [] if NOT_TASKS.intersection(words[:1]) else words if program in _TAKE_SEVERAL else words[:1]
        tasks = [(f"{program}{verb} {word}", _kinds_of(word)) for word in words]
    elif "/" in path and not re.match(r"/(?:usr|s?bin|opt|tmp)/|.*(?:venv/|node_modules/)", path):
        stem, _, ending = program.partition(".")
        is_kept = ending in ("", "sh") or re.search(r"\b(?:scripts?|bin|tools|ci)/", path)
        is_plain = _words(stem) <= {"run", *(word for known, _ in TASK_WORDS for word in known.split())}
        tasks = [(posixpath.normpath(path), _kinds_of(stem))] if is_kept and is_plain else []
    else:
        return []
    return [(name, Tool(name, kinds), []) for name, kinds in tasks]


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z\d]+", name[:WORD_LIMIT])}


def _kinds_of(task: str) -> str:
    words = _words(task)
    if "lint" in words:
        words.discard("fix")
    return next((kinds for known, kinds in TASK_WORDS if words & names(known)), "")
