"""Every command that might check a project, from the most preferred source to the least."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.project_checks import Origin, Part, PathFilter, ProjectCheck
from foreman_daemon.core.script import Word
from foreman_daemon.judge.readers.checks.commands import formatter_of
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.paths import is_source
from foreman_daemon.judge.readers.shell.options import names
from foreman_daemon.judge.readers.task_calls import TASK_RUNNERS, TOX
from foreman_daemon.judge.readers.task_files import may_fail
from foreman_daemon.workspace.projects.ci.step import Step
from foreman_daemon.workspace.projects.ecosystems import BY_TOOL, READ_BY
from foreman_daemon.workspace.projects.layout import Subproject, folders_with, projects_in
from foreman_daemon.workspace.projects.reach import read_by
from foreman_daemon.workspace.projects.runs import TracedCommand, runs_in
from foreman_daemon.workspace.projects.tasks import call_of, tasks_in
from foreman_daemon.workspace.projects.tree import FileTree, Folder

# The tasks that are checks by custom, the preferred first. A colon also stands for `-` and `_`.
_TASKS = (
    "test tests test:unit lint:check check:lint lint lint:ci typecheck type:check check:types types typing tsc mypy "
    "format:check fmt:check check:format check"
)
_PICK_A_PLACE = names("-C -c -d -p --config --cwd --dir --directory --file --manifest-path --prefix --project")
_SOME_TESTS = "some tests"
_IN_A_BROWSER = ("playwright", "cypress")


class Need(NamedTuple):
    """What one check does for a project, so that no second is wanted for it."""

    purpose: str  # A kind, or `format`, `some tests`, or a linter of something other than code.
    folder: str
    language: str  # An ecosystem's name. Empty if it is unknown.


@dataclass(frozen=True)
class Candidate:
    run: TracedCommand
    origin: Origin
    source: str
    trigger: PathFilter = field(default_factory=PathFilter)
    unfit: str = ""  # Why it must not be run.
    ways: tuple[tuple[str, ...], ...] = ()  # To start it on this machine, the likeliest first.

    @property
    def is_named(self) -> bool:
        """The project says itself that it is to be run."""
        return self.origin in ("ci", "instructions")

    @cached_property
    def check(self) -> ProjectCheck:
        run, argv = self.run, self.run.argv if self.is_named else self.ways[0]
        reads = read_by(run)
        return ProjectCheck(run.kinds, argv, run.folder.path, self.origin, self.source, run.parts, reads, self.trigger)

    @cached_property
    def needs(self) -> frozenset[Need]:
        return frozenset(
            Need(_purpose(run, kind), run.folder.path, run.ecosystem.name if run.ecosystem else "")
            for run in self.run.checking
            for kind in run.kinds
            if kind is not CheckKind.BUILD or len(run.kinds) == 1
        )

    @cached_property
    def checking(self) -> frozenset[Part]:
        """Its checks, spelled so that one tool with the same arguments compares equal, and so do its builds."""
        found = set()
        for run in self.run.checking:
            argv, variables = run.command.argv, map("=".join, run.command.assignments.items())
            rest = argv[argv.index(run.tool) + 1 :] if run.tool in argv else argv[1:]
            if run.kinds != (CheckKind.BUILD,) or run.inner is not None:
                found.add(Part((*variables, run.tool, *(word for word in rest if word != ".")), run.folder.path))
            if CheckKind.BUILD in run.kinds and run.inner is None:
                found.add(Part(("build", run.tool), run.folder.path))
        return frozenset(found)


def _purpose(run: TracedCommand, kind: CheckKind) -> str:
    if kind is CheckKind.TESTS:
        scope = selection_of(run.command) if run.inner is None else None
        is_narrow = (
            scope
            and (scope.filters or any(map(is_source, scope.targets)))
            and not any(word.pattern for word in run.command.argv)
        )
        return _SOME_TESTS if is_narrow or run.tool in _IN_A_BROWSER else kind.value
    if run.tool in READ_BY and run.tool not in BY_TOOL:
        return run.tool
    return "format" if formatter_of(run.command) else kind.value


class Chosen:
    """The checks that are taken so far. With a `purpose`, no gap of another is filled."""

    def __init__(self, tree: FileTree, purpose: str = "") -> None:
        self._tree, self._purpose, self._parts = tree, purpose, set[Part]()
        self._languages: dict[tuple[str, str], set[str]] = {}  # By purpose and folder.

    def take(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Those of them that add something."""
        taken = []
        for each in filter(self.lacks, candidates):
            taken.append(each)
            self._parts |= each.checking
            for purpose, folder, language in each.needs:
                self._languages.setdefault((purpose, folder), set()).add(language)
        return taken

    def lacks(self, candidate: Candidate) -> bool:
        """What the project names is wanted unless it repeats another. Anything else only fills a gap."""
        if candidate.is_named:
            return not candidate.checking <= self._parts
        return not all(self._meets(need) for need in candidate.needs if self._purpose in ("", need.purpose))

    def _meets(self, need: Need) -> bool:
        here, *above = Folder(self._tree, need.folder).upwards()
        languages = self._languages.get((need.purpose, here.path), set())
        if languages and (not need.language or languages & {need.language, ""}):
            return True
        ecosystem = next((each for each in BY_TOOL.values() if each.name == need.language), None)
        outer = (each for each in above if need.language in self._languages.get((need.purpose, each.path), ()))
        return ecosystem is not None and any(Subproject(ecosystem, each).is_workspace for each in outer)


def named_in(steps: Iterable[Step], origin: Origin, tree: FileTree) -> Iterator[Candidate]:
    """The checks in these scripts that a developer can run as they stand."""
    variants: dict[tuple[object, ...], dict[str, Step]] = {}  # What a matrix makes of one step, by script.
    for step in steps:
        if tree.has(Folder(tree).to(step.folder)):
            script = _script(step)
            key = (step.template or script, step.folder, step.trigger, step.is_served, step.is_sure)
            variants.setdefault(key, {}).setdefault(script, step)
    for scripts in variants.values():
        words = {script: set(script.split()) for script in scripts}
        for script, step in scripts.items():
            if not any(other < words[script] for other in words.values()):  # That one is the same with fewer options.
                yield from _named_in(script, step, origin, Folder(tree).into(step.folder))


def _named_in(script: str, step: Step, origin: Origin, folder: Folder) -> Iterator[Candidate]:
    top = "/".join([".."] * len(folder.upwards()[1:])) or "."
    variables = {**step.variables, "GITHUB_WORKSPACE": top, "CI_PROJECT_DIR": top}
    used = (name for name in dict.fromkeys(re.findall(r"\$\{?(\w+)", script)) if "$" not in variables.get(name, "$"))
    for run in runs_in("".join(f"{name}={shlex.quote(variables[name])}\n" for name in used) + script, folder):
        for each in _harmless(run, step.is_served, set()):
            found = Candidate(each, origin if step.is_sure else "task", _source(run, step.lines), step.trigger)
            if step.is_sure or any(need.purpose != _SOME_TESTS for need in found.needs):
                yield found


def _script(step: Step) -> str:
    """Less the lines that may fail. Where a variable picks tox's environment, the command is made to say so."""
    lines = "\n".join(line for _, line in step.lines).replace("\\\n", " ").split("\n")
    script = "\n".join(line for line in lines if not may_fail(line))
    if picked := step.variables.get("TOXENV") or step.variables.get("TOX_ENV"):
        name = picked if re.fullmatch(r"(?!py|\d)[\w,.-]+", picked) else "py"
        script = re.sub(r"(?m)\btox(?: run)?(?!.* -e)(?= *$| -)", rf"\g<0> -e {name}", script)
    return script


def _harmless(run: TracedCommand, is_served: bool, seen: set[TracedCommand]) -> Iterator[TracedCommand]:
    """The command. Of a task that also installs, rewrites or does another job, the checks in it."""
    if run in seen or not run.kinds or run.command.background or not run.folder.tree.has(run.folder.path):
        return
    seen.add(run)
    if run.harm or run.has_another_job or (is_served and CheckKind.TESTS in run.kinds):
        yield from (each for inner in run.inner or () for each in _harmless(inner, is_served, seen))
        return
    run = replace(run, command=replace(run.command, argv=_without_unknown_options(run.command.argv)))
    if run.kinds and _runs_anywhere(run):
        yield run


def _runs_anywhere(run: TracedCommand) -> bool:
    """It needs no value that only CI has, no path of this machine, and no program that an earlier step makes."""
    program, spelled, tree = run.command.argv[0], " ".join(run.argv), run.folder.tree
    is_made = program.startswith("./") and not re.search("node_modules|vendor|venv", program)
    is_missing = is_made and not tree.has(run.folder.to(program))
    return all(map(_is_known, (*run.command.argv, spelled))) and tree.root not in spelled and not is_missing


def _is_known(word: str) -> bool:
    return getattr(word, "known", True) and not re.search(r"\$[\w{(]", word)


def _without_unknown_options(argv: Sequence[Word]) -> tuple[Word, ...]:
    """Less `--name=$value`, `name=$value` and `-n $value`, where only CI has the value."""
    kept = list(argv[:1])
    for word in argv[1:]:
        name, is_attached, _ = word.partition("=")
        option = name if is_attached else kept[-1]
        is_an_option = re.fullmatch(r"[\w.-]+" if is_attached else r"--?\w[\w-]*", option)
        if _is_known(word) or not is_an_option or option in _PICK_A_PLACE:
            kept.append(word)
        elif not is_attached:
            kept.pop()
    return tuple(kept)


def _source(run: TracedCommand, lines: Sequence[tuple[str, str]]) -> str:
    """That of the line with the most of its words."""
    words = set(run.argv)
    return max(lines, key=lambda line: len(words.intersection(line[1].split())) * (line[1].lstrip()[:1] != "#"))[0]


def offered_by_tasks(tree: FileTree) -> Iterator[Candidate]:
    found = [(path, runner) for runner in TASK_RUNNERS for path in folders_with(tree, runner.files)]
    for path, runner in sorted(found, key=lambda each: each[0]):
        folder = Folder(tree, path)
        spelled = {re.sub(r"[-_]", ":", name): name for name in tasks_in(folder, runner)}
        for name in filter(None, map(spelled.get, ["py"] * (runner is TOX) + _TASKS.split())):
            source = folder.to(folder.first(runner.files))
            yield from _offered(shlex.join(call_of(runner, name, folder)), folder, "task", source)


def offered_by_default(tree: FileTree) -> Iterator[Candidate]:
    for project in projects_in(tree):
        source = project.manifest or project.ecosystem.title
        for default in project.defaults():
            for each in _offered(default.command, project.folder, "default", source):
                yield replace(each, run=replace(each.run, within=project.ecosystem))


def _offered(command: str, folder: Folder, origin: Origin, source: str) -> Iterator[Candidate]:
    for run in runs_in(command, folder):
        if run.harm:
            task, words, effect = run.harm
            subject = "it" if task in ("", run.argv[-1]) else f"it runs {task}, which"
            yield Candidate(run, origin, source, unfit=f"{subject} has `{words}`, so it {effect}")
        elif run.kinds:
            yield Candidate(run, origin, source)
