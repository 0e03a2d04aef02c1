"""The task runners, and which tasks a call of one asks for."""

import fnmatch
import posixpath
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from foreman_daemon.core.script import Word
from foreman_daemon.judge.readers import task_files
from foreman_daemon.judge.readers.shell.options import names, read_options
from foreman_daemon.judge.readers.task_files import DEFAULT, Given, Read, Tasks


@dataclass(frozen=True, slots=True)
class TaskRunner:
    """Names and options are separated by spaces."""

    programs: str
    call: str  # What comes before a task's name.
    files: str
    read: Callable[[Read, Given], Tasks]
    verbs: str = ""  # One of them may come before the name.
    chdir: str = ""
    valued: str = ""  # Its other options that take a value.
    other: str = ""  # Options with which it runs something else, or nothing.
    several: bool = False  # Each operand is a task. Otherwise the first is, and the rest are its arguments.
    tool: str = ""  # One of the ecosystem that its tasks belong to.


_PICK_MEMBERS = "--filter -F --workspace --scope"
PACKAGE_SCRIPTS = TaskRunner(
    "npm pnpm yarn bun",
    "npm run",
    "package.json",
    task_files.package_scripts,
    verbs="run run-script",
    chdir="--prefix -C --dir --cwd",
    valued=f"{_PICK_MEMBERS} --loglevel --reporter --workspace-concurrency --concurrency",
    tool="npm",
)
TOX = TaskRunner(
    "tox",
    "tox -e",
    "tox.ini tox.toml pyproject.toml",
    task_files.tox_environments,
    other="-c -l -a -m -f --notest",
    tool="pytest",
)
TASK_RUNNERS = (
    PACKAGE_SCRIPTS,
    TaskRunner("deno", "deno task", "deno.json deno.jsonc", task_files.deno_tasks, "task", "--cwd", tool="deno"),
    TaskRunner(
        "composer",
        "composer run-script",
        "composer.json",
        task_files.composer_scripts,
        "run run-script",
        "-d --working-dir",
        tool="composer",
    ),
    TaskRunner(
        "make",
        "make",
        task_files.MAKEFILES,
        task_files.make_targets,
        chdir="-C --directory",
        valued="-I -o -W",
        other="-f --file -n --dry-run --just-print -q",
        several=True,
    ),
    TaskRunner(
        "just",
        "just",
        task_files.JUSTFILES,
        task_files.just_recipes,
        chdir="-d --working-directory",
        other="-f --justfile -l --list -n --dry-run --show --fmt",
        several=True,
    ),
    TaskRunner(
        "mise",
        "mise run",
        task_files.MISE_FILES,
        task_files.mise_tasks,
        "run r",
        "-C --cd",
        "-j --jobs -E --env",
        "-n --dry-run",
    ),
    TaskRunner(
        "task",
        "task",
        task_files.TASKFILES,
        task_files.taskfile_tasks,
        chdir="-d --dir",
        valued="-o --output --output-group-begin --output-group-end -C --concurrency",
        other="-t --taskfile -l --list -n --dry",
        several=True,
    ),
    TOX,
)
POE = TaskRunner("poe", "poe", "pyproject.toml", task_files.python_tasks, chdir="-C --directory", tool="pytest")
_BY_PROGRAM = {program: runner for runner in (*TASK_RUNNERS, POE) for program in runner.programs.split()}
# No script takes the place of these, without `run`.
_INSTALLS = "install i add publish audit"
_BUILT_IN = dict.fromkeys(("npm", "pnpm", "yarn"), names(f"{_INSTALLS} ci pack")) | {
    "bun": names(f"{_INSTALLS} ci test build"),
    "deno": names(f"{_INSTALLS} test lint check fmt coverage doc bench"),
    "composer": names("install i audit exec"),
    "mise": names("install i exec"),
}


@dataclass(frozen=True, slots=True)
class TaskCall:
    runner: TaskRunner
    wanted: Sequence[str]  # Names of tasks, which may have wildcards.
    arguments: Sequence[str] = ()
    folder: str = "."  # From that of the command.
    given: Given = field(default_factory=dict)
    members: Sequence[str] | None = None  # Patterns for the packages of a workspace that it runs in. Empty for all.
    is_surely_a_task: bool = True  # `pnpm eslint` may also start a program of the packages.

    def found_in(self, tasks: Collection[str]) -> list[str] | None:
        """None unless each that it asks for is there."""

        def named(name: str) -> list[str]:
            name = "py" if self.runner is TOX and name not in tasks and re.match(r"py|\d", name) else name
            return [name] if name in tasks else fnmatch.filter(tasks, name) if "*" in name else []

        found = list(map(named, self.wanted))
        return list(dict.fromkeys(name for each in found for name in each)) if all(found) else None


def read_task_call(
    argv: Sequence[Word], takes_arguments: Callable[[TaskCall], bool] = lambda _: False
) -> TaskCall | None:
    """None if it runs no task. Only a recipe of just can tell whether the words after its name are its arguments."""
    argv = argv[2:] if tuple(argv[1:3]) == ("-m", "tox") else argv
    program, words = posixpath.basename(argv[0]) if argv else "", argv[1:]
    if program in PACKAGE_SCRIPTS.programs.split():
        return _of_package_manager(program, words)
    if program in ("turbo", "lerna"):
        options = read_options(words, PACKAGE_SCRIPTS.valued)
        wanted, arguments = _split(options.operands, options.dashes)
        picked = options.values(_PICK_MEMBERS)
        return TaskCall(PACKAGE_SCRIPTS, [word for word in wanted if word != "run"], arguments, members=picked)
    if program in ("run-s", "run-p", "npm-run-all", "npm-run-all2"):
        operands = read_options(words).operands
        return TaskCall(
            PACKAGE_SCRIPTS, [word.split()[0] for word in operands if re.fullmatch(r"[\w:*. -]*\w?\S", word)]
        )
    if program == "tox":
        options = read_options(words, "-e -c -m -f")
        wanted = [name for value in options.values("-e") for name in value.split(",")] or [DEFAULT]
        return None if options.has(TOX.other) else TaskCall(TOX, wanted, _split(options.operands, options.dashes)[1])
    call = _of_runner(_BY_PROGRAM[program], program, words) if program in _BY_PROGRAM else None
    if call and program == "just" and call.wanted[0] in words and takes_arguments(call):
        return replace(call, wanted=call.wanted[:1], arguments=words[words.index(call.wanted[0]) + 1 :])
    return call


def _split(operands: Sequence[str], dashes: int | None) -> tuple[Sequence[str], Sequence[str]]:
    """Before and after `--`."""
    return operands[:dashes], operands[dashes:] if dashes is not None else ()


def _of_runner(runner: TaskRunner, program: str, words: Sequence[Word]) -> TaskCall | None:
    valued, folder = f"{runner.chdir} {runner.valued}", "."
    options = read_options(words, valued, in_front=not runner.several)
    if options.operands[:1] and options.operands[0] in runner.verbs.split():
        folder = options.value(runner.chdir) or "."
        options = read_options(options.operands[1:], valued, in_front=True)
    elif runner.verbs and _BUILT_IN.get(program, frozenset()).intersection(options.operands[:1]):
        return None
    folder = posixpath.join(folder, options.value(runner.chdir) or ".")
    if options.has(runner.other):
        return None
    operands: list[str] = [*options.operands]
    if not runner.several:
        groups = " ".join(operands).split(" ::: ") if ":::" in operands else []
        wanted = [group.partition(" ")[0] for group in groups] or operands[:1] or [DEFAULT]
        return TaskCall(runner, wanted, [] if groups else [word for word in operands[1:] if word != "--"], folder)
    before, arguments = _split(operands, options.dashes)
    wanted = [word for word in before if "=" not in word and not word.isdigit() and "$" not in word]
    return TaskCall(runner, wanted or [DEFAULT], arguments, folder, dict(w.split("=", 1) for w in before if "=" in w))


def _of_package_manager(program: str, words: Sequence[Word]) -> TaskCall | None:
    runner, picks = PACKAGE_SCRIPTS, _PICK_MEMBERS + " -w" * (program == "npm")
    valued = f"{runner.chdir} {runner.valued} {picks}"
    options = read_options(words, valued, in_front=program != "npm")
    verb = next(iter(options.operands), "")
    if verb in runner.verbs.split() and program != "npm":
        options = read_options([word for word in words if word is not verb], valued, in_front=True)
    elif verb in runner.verbs.split():
        del options.operands[0]
    elif verb == "workspace" and options.operands[2:]:  # Yarn's.
        return _of_package_manager(program, [Word("--filter"), *options.operands[1:]])
    elif verb in _BUILT_IN[program]:
        return None
    if not options.operands:
        return None
    name, *arguments = (word for word in options.operands if word != "--" or len(options.operands) == 1)
    members = options.values(picks) if options.has(f"-r --recursive --workspaces {picks}") else None
    is_sure = (verb in runner.verbs.split() or name == "test") and "." not in name
    wanted, folder = ["test" if name == "t" else name], options.value(runner.chdir) or "."
    return TaskCall(runner, wanted, arguments, folder, members=members, is_surely_a_task=is_sure)
