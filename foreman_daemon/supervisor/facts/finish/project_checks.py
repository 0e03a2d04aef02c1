"""For each tree of a job: the checks that it expects, and what the tasks that matter are made of."""

import asyncio
import os

from foreman_daemon.core.case import Case
from foreman_daemon.core.project_checks import TreeChecks
from foreman_daemon.core.requirements import When
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import COMMITS, PROJECT_CHECKS
from foreman_daemon.judge.finish.required import parts_of, shipping
from foreman_daemon.judge.finish.tree_runs import TreeRuns, trees_of
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.git import Git, git_dirs, repository_of
from foreman_daemon.workspace.projects.finder import checks_at


def checks_of_trees(case: Case) -> dict[str, TreeChecks]:
    return {tree.evidence.root: _of_tree(case, tree) for tree in trees_of(case)}


def _of_tree(case: Case, tree: TreeRuns) -> TreeChecks:
    root, commits = tree.evidence.root, case.known(COMMITS)
    files = [*tree.changed, *tree.own(commits.files if commits else ())]
    required = [part for each in case.session.instructions.requirements for part in parts_of(each)]
    if not (files or shipping(case)):
        return TreeChecks()
    found = checks_at(root, case.place)
    expected = found.expected(files)
    parts = {*required, *(run.part for run in tree.runs if run.part.argv)} if expected or required else set()
    hooks = frozenset(when for when in shipping(case) if _has_hook(root, when))
    is_the_jobs = repository_of(root) == repository_of(case.job_root)
    return TreeChecks(expected, {part: found.expand(*part) for part in parts}, hooks, is_the_jobs)


def _has_hook(root: str, when: When) -> bool:
    """Our own git is always told to use no hooks, and that setting is listed last."""
    *settings, _ = Git(root).text("config", "--path", "--get-all", "core.hooksPath").split("\n")
    folder = os.path.join(root, settings[-1] if settings else f"{git_dirs(root)[1]}/hooks")
    return os.access(f"{folder}/pre-{when}", os.X_OK)


PROVIDER = FactProvider(
    PROJECT_CHECKS, lambda case: case.known(CHANGES), lambda case, _: asyncio.to_thread(checks_of_trees, case)
)
