"""Which checks a task runs, itself or through the other tasks and scripts that a job changed."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from foreman_daemon.core.case import Place
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers.checks.commands import checks_of
from foreman_daemon.judge.readers.checks.invocation import program_of, selection_of
from foreman_daemon.judge.readers.code.tasks import Task
from foreman_daemon.judge.readers.shell.options import names
from foreman_daemon.judge.readers.shell.programs import passive
from foreman_daemon.judge.readers.shell.reader import read_script
from foreman_daemon.judge.readers.task_calls import read_task_call

DEEPEST = 10  # Tasks that call tasks.
MOST_RUNS = 50  # Of one task.

_TOP = "/project"
_CHORES = names("mkdir rm rmdir cp mv touch chmod export unset source . trap shift return local")
_RUN_NOTHING = names("--collect-only --co --listTests --list --no-run --dry-run --version --help -DskipTests")
_FORGIVEN = r"\|\| *(?:true\b|:(?!\S)|exit 0\b|echo [^;&|\n]*$)"
_HEEDS_STATUS = r"\bset -\w*e|errexit|\A\s*#!.* -\w*e|\$\?|\|\||\bexit [1-9$\"]|\bif\b|\btrap\b"


@dataclass(frozen=True, slots=True)
class Run:
    kind: CheckKind | None  # None for a program that may run any check, or none.
    tool: str
    folder: str = ""
    targets: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    counts: bool = True  # Its failure fails the task.
    command: str = field(default="", compare=False)


_ANYTHING = Run(None, "", command="its commands")  # For a task that is past a limit.


class TaskRuns:
    """Of the changed files, as they all were before the job or as they all are after it."""

    def __init__(self, files: Mapping[str, Mapping[str, Task]]) -> None:
        self.files = files
        self._known: dict[Task, list[Run]] = {}
        self._depth = 0

    def of(self, task: Task) -> list[Run]:
        if task not in self._known:
            self._known[task] = []  # A task that calls itself adds nothing.
            self._depth += 1
            runs = list(dict.fromkeys(self._runs(task))) if self._depth <= DEEPEST else [_ANYTHING]
            self._known[task] = runs if len(runs) <= MOST_RUNS else [_ANYTHING]
            self._depth -= 1
        return self._known[task]

    def _runs(self, task: Task) -> Iterator[Run]:
        folder = _TOP if task.runner is None else posixpath.normpath(posixpath.join(_TOP, posixpath.dirname(task.path)))
        for step in task.steps:
            step = _reached(step.replace("\\\n", " "))
            heeded = {command.argv for command in _commands(_heeded(step), folder)}
            for command in _commands(step, folder):
                for run in self._command(command, task):
                    is_hidden = command.piped and run.kind is CheckKind.TESTS and "pipefail" not in step.lower()
                    counts = run.counts and command.argv in heeded and not (is_hidden and "PIPESTATUS" not in step)
                    yield replace(run, counts=counts)

    def _command(self, command: Command, caller: Task) -> Iterator[Run]:
        if passive(command) or command.program in _CHORES or _RUN_NOTHING.intersection(command.argv):
            return
        own = list(_checks(command))
        if called := self._called(command, caller):
            asked = next((run for run in own if run.kind is CheckKind.TESTS), _ANYTHING)
            for run in (run for task in called for run in self.of(task)):
                yield replace(run, filters=run.filters + asked.filters, excluded=run.excluded + asked.excluded)
        elif own:
            yield from own
        elif not _only_prints(command):
            text = " ".join(command.argv)
            yield Run(None, text, command=text)

    def _called(self, command: Command, caller: Task) -> list[Task]:
        if (call := read_task_call(command.argv)) and call.members is None:
            folder = posixpath.relpath(posixpath.join(command.cwd or _TOP, call.folder), _TOP).removeprefix(".")
            near = (tasks for path, tasks in self.files.items() if posixpath.dirname(path) == folder)
            own = {task.name: task for tasks in near for task in tasks.values() if task.runner is call.runner}
            return [own[name] for name in call.found_in(own) or call.wanted[:1] if own.get(name, caller) != caller]
        program = program_of(command)
        path = posixpath.relpath(program.path, _TOP) if program and program.path.startswith("/") else ""
        return list(self.files.get(path, {}).values())


def _commands(script: str, folder: str) -> tuple[Command, ...]:
    return read_script(script, Place(folder, _TOP, "/home", "/data"), {}).commands


def _reached(script: str) -> str:
    """Less what follows an `exit 0` that nothing guards, and what `true ||` passes over."""
    script = re.sub(r"(?m)(?:^|(?<=; ))(?:true|:|echo [^;&|\n]*) ?\|\|.*", "true", script)
    reached, *rest = re.split(r"(?m)^(?:echo [^;&|\n]*(?:;|&&) *)?exit 0[ \t]*(?:$|[;&#])", script, maxsplit=1)
    return f"{reached}\ntrue" if rest else reached


def _heeded(script: str) -> str:
    """The commands whose failure is the script's. Unless it heeds each status, only the last one counts."""
    lines = (line for line in script.split("\n") if line.strip())
    parts = [part for line in lines for part in re.split(r"(?<=;) ", line)]
    parts = ["true;" if re.search(_FORGIVEN, part) else part for part in parts]
    kept = "\n".join(parts)
    ends_well = parts and re.match(r"\s*(?:true|:|exit 0|echo\b[^&|]*);?$", parts[-1])
    return "" if ends_well and not re.search(_HEEDS_STATUS, kept.rpartition("set +e")[2]) else kept


def _checks(command: Command) -> Iterator[Run]:
    text, folder = " ".join(command.argv), command.cwd or ""
    if scope := selection_of(command):
        targets, filters, excluded = _targets(command, scope.targets), _known(scope.filters), _known(scope.excluded)
        targets += tuple(re.findall(r" discover\b.* (?:-p|--pattern)[ =](\w+\.py)", text))
        tool = scope.language or " ".join(word for word in command.argv[:3] if word[:1] != "-")
        yield Run(CheckKind.TESTS, tool, folder, targets, filters, excluded, command=text)
    checks = [check for check in checks_of(command) if not check.maybe]
    compiles = any(check.kind is CheckKind.BUILD and check.prints != "tsc" for check in checks)  # As the tests do.
    for check in checks:
        if not (compiles and check.kind is CheckKind.TYPES):
            targets = _targets(command, check.targets)
            yield Run(check.kind, check.tool, folder, targets, counts=not check.always_zero, command=text)


def _known(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word for word in words if word and not re.search(r"\$[\w@*{(]", word))


def _targets(command: Command, words: tuple[str, ...]) -> tuple[str, ...]:
    """A word after an option that the readers do not know may be its value. With a variable, they may be any."""
    values = {word for flag, word in zip(command.argv, command.argv[1:], strict=False) if re.match(r"-[^=]{2,}$", flag)}
    kept = (word for word in words if word not in values or re.search(r"(?:test|spec).*[./]|[./].*(?:test|spec)", word))
    return tuple(map(posixpath.normpath, _known(tuple(kept))))


def _only_prints(command: Command) -> bool:
    program = program_of(command)
    idle = r"(?:\s*(?:pass|import sys|(?:print|puts|console\.log|(?:sys\.|process\.)?exit)\b[^;\n]*);?)*"
    return bool(program and program.code and re.fullmatch(idle, program.code[:200]))
