"""Follows a command through the project's tasks and scripts, and tells what it checks and what else it does."""

import posixpath
import re
import shlex
from dataclasses import dataclass, replace
from functools import cached_property, partial

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.project_checks import Part
from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers.checks.commands import checks_of, formatter_of
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.shell.options import names
from foreman_daemon.judge.readers.shell.programs import only_reads
from foreman_daemon.judge.readers.shell.reader import read_script
from foreman_daemon.judge.readers.task_files import may_fail
from foreman_daemon.workspace.projects.ecosystems import BY_TOOL, Ecosystem
from foreman_daemon.workspace.projects.tasks import TaskBody, bodies_of
from foreman_daemon.workspace.projects.tree import Folder

KINDS = (CheckKind.TESTS, CheckKind.LINT, CheckKind.TYPES, CheckKind.BUILD)
DEEPEST = 12
MOST_SCRIPTS = 1000  # That one command is followed into.

_IDLE = names(": cd echo exit export false popd printf pushd set true")
_TIDY = names("cp mkdir mv rimraf rm tee touch")
_TESTS_BY_CUSTOM = (("make", "check"), ("rake",))
_ONLY_TASKS = names("npm pnpm yarn turbo nx just task mise")
# A task's name that suggests this kind, and need not mean it.
_MISLEADING = (
    (CheckKind.TESTS, r"^(?!.*test)(?:.* )?(?:check|ci|verify|coverage|cov)(?: |$)"),
    (CheckKind.TYPES, r"gen|bundle|build|sync|update"),
    (CheckKind.BUILD, r"(?:build|bundle|compile|package)[:_-]|gen"),
)
_NO_CHECK = (
    (r"(?<= )--(?:fix|write|apply|autocorrect|update-?[sS]napshots?)(?![\w=-])", "changes files"),
    (r"^(?:go fmt|cargo fix|rubocop.* -[aA]|(?:jest|vitest).* -u)\b", "changes files"),
    (r"^git (?:add|clean|reset|restore|checkout|stash|commit|push)\b", "changes the repository"),
    (r"(?<= )--watch(?:All)?(?![\w=-])", "never ends"),
    (
        r"\bdb:(?:setup|reset|drop|schema:load)\b|\bmigrate(?: reset|:fresh)\b|\becto\.(?:reset|drop)\b",
        "wipes a database",
    ),
    (r"^(?:docker|podman)(?:-compose)?\b", "needs containers"),
    (r"^mvnw?\b.* (?:install|deploy)(?= |$)", "installs packages"),
    (r"^(?:curl|wget)\b", "uses the network"),
    (r"^(?:kubectl|ssh|helm test)\b", "needs another machine"),
)
_SIDE_KINDS = {CheckKind.INSTALL: "installs packages", CheckKind.DEPLOY: "deploys"}


@dataclass(frozen=True, eq=False)
class TracedCommand:
    """Tasks that call the same task share its runs."""

    command: Command
    folder: Folder
    task: str = ""  # The task or script that it is written in.
    within: Ecosystem | None = None  # That of the nearest task runner around it that has one.
    inner: "tuple[TracedCommand, ...] | None" = None  # None for a leaf.
    may_fail: bool = False  # Its task goes on whatever it finds, so it checks nothing.

    @cached_property
    def leaves(self) -> tuple["TracedCommand", ...]:
        if self.may_fail or self.inner is None:
            return () if self.may_fail else (self,)
        return tuple(dict.fromkeys(leaf for run in self.inner for leaf in run.leaves))

    @cached_property
    def checking(self) -> tuple["TracedCommand", ...]:
        """The innermost runs that are known to check something."""
        if self.may_fail:
            return ()
        below = tuple(dict.fromkeys(each for run in self.inner or () for each in run.checking))
        return (*below, self) if set(self.kinds) - {kind for each in below for kind in each.kinds} else below

    @property
    def parts(self) -> tuple[Part, ...]:
        leaves = (leaf for leaf in self.leaves if leaf.command.argv and not only_reads(leaf.command))
        return tuple(dict.fromkeys(Part(tuple(map(str, leaf.command.argv)), leaf.folder.path) for leaf in leaves))

    @property
    def argv(self) -> tuple[str, ...]:
        """As it is written, with its wrappers and variables."""
        words = (*self.command.wrappers, *self.command.argv)
        variables = [word for pair in self.command.assignments.items() if (word := "=".join(pair)) not in words]
        return tuple(map(str, ("env", *variables, *words) if variables else words))

    @cached_property
    def tool(self) -> str:
        """`mypy` for `python -m mypy` and for `.venv/bin/mypy`."""
        program, *rest = (posixpath.basename(word) for word in self.command.argv or [""])
        if re.fullmatch(r"python[\d.]*", program):
            return next((word for word in rest if word[:1] != "-"), program)
        return program.partition("@")[0]

    @property
    def ecosystem(self) -> Ecosystem | None:
        is_python = self.command.program.startswith("python")
        return BY_TOOL.get(self.tool) or (BY_TOOL["pytest"] if is_python else self.within)

    @cached_property
    def kinds(self) -> tuple[CheckKind, ...]:
        """A task's name counts only for what its script leaves open."""
        if self.may_fail:
            return ()
        found, named = {kind for run in self.inner or () for kind in run.kinds}, self._named_kinds()
        if self.inner is None or (not found and not all(leaf.is_idle for leaf in self.leaves)):
            found = named
        elif self._does_more:
            found |= named & {CheckKind.TESTS, CheckKind.LINT}
        return tuple(kind for kind in KINDS if kind in found)

    @property
    def _does_more(self) -> bool:
        """It runs a program that is not known for a check."""
        heeded = (run for run in self.inner or () if not run.may_fail)
        return any(not (run.kinds or only_reads(run.command) or run.tool in _TIDY) for run in heeded)

    @property
    def has_another_job(self) -> bool:
        """A task such as `render` builds the code on its way, and is no check for that."""
        return self._does_more and not (checks_of(self.command) or selection_of(self.command))

    @property
    def is_idle(self) -> bool:
        return self.command.program in _IDLE and not self.command.redirects

    def _named_kinds(self) -> set[CheckKind]:
        checks, text = checks_of(self.command), " ".join(self.command.argv[1:])
        is_a_task = self.inner is not None or self.tool in _ONLY_TASKS or any(check.is_task for check in checks)
        found = {check.kind for check in checks if not check.maybe}
        found |= {CheckKind.TESTS} if selection_of(self.command) else set()
        if is_a_task and self.ecosystem is not BY_TOOL["gradle"]:
            words = text if self.command.argv[1:] else self.tool
            found -= {kind for kind, pattern in _MISLEADING if re.search(pattern, words)}
        return found | {CheckKind.TESTS} if self.command.argv in _TESTS_BY_CUSTOM else found

    @cached_property
    def harm(self) -> tuple[str, str, str] | None:
        """Why it is no mere check: the task, the words in it, and what they do."""
        if self.inner is not None:
            return next(filter(None, (run.harm for run in self.inner)), None)
        text = " ".join([self.tool, *self.command.argv[1:]])
        for pattern, effect in _NO_CHECK:
            if found := re.search(pattern, text):
                return self.task, found[0], effect
        checks, start = checks_of(self.command), shlex.join(self.command.argv[:3])
        if any(check.fixes for check in checks) or (formatter_of(self.command) and not checks):
            return self.task, start, "changes files"
        if self.command.remote or "sudo" in self.command.wrappers:
            return self.task, start, "needs other rights or another machine"
        effects = (_SIDE_KINDS.get(check.kind) for check in checks if not check.maybe)
        return next(((self.task, start, effect) for effect in effects if effect), None)


def runs_in(script: str, folder: Folder) -> list[TracedCommand]:
    """Its commands that run in a known folder of the tree."""
    placed = ((command, folder.tree.relative(command.cwd)) for command in _commands(script, folder) if command.argv)
    return [
        _Follower().follow(TracedCommand(each, Folder(folder.tree, path))) for each, path in placed if path is not None
    ]


def _commands(script: str, folder: Folder) -> tuple[Command, ...]:
    return read_script(script, replace(folder.tree.place, cwd=folder.absolute), {}).commands


class _Follower:
    def __init__(self) -> None:
        self._room = MOST_SCRIPTS
        self._open: list[TaskBody] = []  # The scripts that are being read.

    def follow(self, run: TracedCommand) -> TracedCommand:
        argv = run.command.argv
        bodies = bodies_of(argv, run.folder) if argv and not run.command.remote else None
        if bodies is None or len(bodies) > self._room or len(self._open) >= DEEPEST:
            return run
        self._room -= len(bodies)
        inner = list[TracedCommand]()
        for body in bodies:
            body = replace(body, name=body.name or run.task, ecosystem=body.ecosystem or run.within)
            if body not in self._open:
                inner += run.folder.tree.kept(body, partial(self._runs_of, body))
        return replace(run, inner=tuple(inner))

    def _runs_of(self, body: TaskBody) -> list[TracedCommand]:
        self._open.append(body)
        runs, tree = [], body.folder.tree
        for step in body.steps:
            # In `a; b || true`, `a` still counts.
            forgiven = _commands(re.split(r"[;\n]", step)[-1], body.folder) if may_fail(step) else ()
            for command in _commands(step, body.folder):
                path, is_forgiven = tree.relative(command.cwd), any(each.argv == command.argv for each in forgiven)
                folder = body.folder if path is None else Folder(tree, path)
                runs.append(self.follow(TracedCommand(command, folder, body.name, body.ecosystem, None, is_forgiven)))
        self._open.pop()
        return runs
