"""The checks of a project, for `foremand init` and for the receipt. It blocks."""

import os
import shlex
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from foreman_daemon.core.bans import Ban
from foreman_daemon.core.case import Place
from foreman_daemon.core.instructions import InstructionsFound, PlacedBan
from foreman_daemon.core.paths import ancestry, expanded
from foreman_daemon.core.project_checks import Part, PathFilter, ProjectCheck
from foreman_daemon.core.requirements import Requirement
from foreman_daemon.core.script import is_below
from foreman_daemon.judge.guard.banned import forbids_command
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.trial import commands_in
from foreman_daemon.workspace.checkpoints.worth import place_at, tree_root
from foreman_daemon.workspace.instruction_files import read_instructions
from foreman_daemon.workspace.projects.candidates import (
    Candidate,
    Chosen,
    named_in,
    offered_by_default,
    offered_by_tasks,
)
from foreman_daemon.workspace.projects.ci.github import github_steps
from foreman_daemon.workspace.projects.ci.gitlab import gitlab_steps
from foreman_daemon.workspace.projects.ci.step import CiFiles, Step
from foreman_daemon.workspace.projects.ecosystems import READ_BY
from foreman_daemon.workspace.projects.launchers import Argv, uv_options, ways_to_start
from foreman_daemon.workspace.projects.layout import has_tests
from foreman_daemon.workspace.projects.runs import runs_in
from foreman_daemon.workspace.projects.tree import FileTree, Folder

MOST_KEPT = 16
MOST_WATCHED = 1000  # Folders in which a first test may appear.


@dataclass(frozen=True, slots=True)
class ProjectChecks:
    problems: tuple[str, ...]  # A sentence for each file that was skipped.
    has_tests: bool
    tree: FileTree = field(repr=False)
    candidates: tuple[Candidate, ...] = field(repr=False)  # With those that are unfit, or that another stands for.

    @property
    def test_files(self) -> list[str]:
        likely = (path for path in self.tree.files if "est" in path or "pec" in path)
        return self.tree.kept("test files", lambda: list(filter(paths.holds_tests, likely)))

    def expected(self, changed: Collection[str]) -> tuple[ProjectCheck, ...]:
        """What should pass after a change to these paths from the top. None is banned, and none repeats another.

        First the checks that CI and the instructions name. Where those have no tests, a task's or a default's.
        """
        code = [path for path in changed if paths.is_versioned(path)]
        fit = [each for each in self.candidates if not each.unfit]

        def applies(each: Candidate) -> bool:
            """Prose and CI's own files concern only the tools that are made for them."""
            return each.check.applies_to(changed if all(run.tool in READ_BY for run in each.run.checking) else code)

        tests = [each for each in Chosen(self.tree, "tests").take(fit) if self.has_tests and not each.is_named]
        named = Chosen(self.tree).take(each for each in fit if each.is_named and applies(each))
        return tuple(each.check for each in (*named, *tests) if applies(each))

    def expand(self, argv: Sequence[str], folder: str) -> tuple[Part, ...]:
        """The leaf commands of a task that is run in `folder`, from the top. Any other command is its own leaf."""
        runs = runs_in(shlex.join(argv), Folder(self.tree).into(folder))
        return tuple(part for run in runs for part in run.parts) if runs else (Part(tuple(argv), folder),)


def project_checks(place: Place) -> ProjectChecks:
    """The answer is kept until a file or folder that was read changes, or git's index lists other files."""
    place = replace(place, cwd=tree_root(place))
    lock, kept = _kept_for(place)
    with lock:  # A finish waits for the search that its prompt began.
        if not (kept and kept[0].tree.is_unchanged()):
            kept[:] = [_find(FileTree(place))]
        return kept[0]


def checks_at(root: str, place: Place) -> ProjectChecks:
    """Of the tree with that top, wherever the agent stands."""
    return project_checks(replace(place_at(root, place), hosts=place.hosts))


@lru_cache(maxsize=MOST_KEPT)
def _kept_for(_: Place) -> tuple[threading.Lock, list[ProjectChecks]]:
    return threading.Lock(), []


def _find(tree: FileTree) -> ProjectChecks:
    instructions = _instructions(tree)
    steps = [*github_steps(CiFiles(tree)), *gitlab_steps(CiFiles(tree))]
    found = (
        *named_in(steps, "ci", tree),
        *named_in(_required(instructions.requirements), "instructions", tree),
        *offered_by_tasks(tree),
        *offered_by_default(tree),
    )
    said = [*(line for step in steps for _, line in step.lines), *map(tree.text, instructions.files)]
    uv = uv_options("\n".join(said))
    candidates = tuple(_held_to(instructions.bans, each, uv) for each in found)
    if not (holds_tests := has_tests(tree)):
        folders = {folder for path in {os.path.dirname(path) for path in tree.files} for folder in ancestry(path)}
        for folder in sorted(folders, key=len)[:MOST_WATCHED]:
            tree.watch(folder)
    return ProjectChecks(tuple(dict.fromkeys(tree.problems)), holds_tests, tree, candidates)


def _instructions(tree: FileTree) -> InstructionsFound:
    prose = [f"{tree.root}/{path}" for path in tree.named("*.md")]
    found = read_instructions(tree.place, os.environ, tree.place.hosts, prose)
    for name in found.files:
        tree.watch(expanded(name, tree.place))
    return found


def _required(requirements: Iterable[Requirement]) -> Iterator[Step]:
    for each in requirements:
        yield Step(((f"{each.source}:{each.line}", each.command),), each.folder or ".", trigger=PathFilter(each.paths))


def _held_to(bans: Sequence[PlacedBan], candidate: Candidate, uv: Argv) -> Candidate:
    """With the ways to start it that are not banned. A ban on `pytest` leaves `uv run pytest` and `make test`."""
    run, ways = candidate.run, ways_to_start(candidate.run, uv)
    in_reach = [ban for ban, where in bans if is_below(run.folder.path, where)]

    def ban_on(argv: Argv) -> Ban | None:
        commands = commands_in(argv, run.folder.tree.place, run.folder.absolute) if in_reach else ()
        if not any(command.wrappers for command in commands):
            commands = (*commands, run.command)
        return next((ban for ban in in_reach for command in commands if forbids_command(ban, command)), None)

    allowed = tuple(way for way in ways if not ban_on(way))
    ban = ban_on(run.argv) if candidate.is_named else None if allowed else ban_on(ways[0])
    unfit = f"{ban.source}:{ban.line} forbids it" if ban else candidate.unfit
    return replace(candidate, ways=allowed or ways, unfit=unfit)
