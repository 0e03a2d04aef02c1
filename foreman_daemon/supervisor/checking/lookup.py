"""The receipt of a working tree or of a commit, from the stored results. It runs no check, and stores nothing."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import ConfigSource
from foreman_daemon.core.case import Place
from foreman_daemon.core.changes import ChangedTree, Changes
from foreman_daemon.core.errors import ForemanError, Invalid, NotFound
from foreman_daemon.core.evidence import NO_SESSION
from foreman_daemon.core.receipt import Receipt
from foreman_daemon.core.session import UserJob
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.engine import decide, examine
from foreman_daemon.judge.finish.facts import EVIDENCE, LATE, PROJECT_CHECKS, SUITE
from foreman_daemon.store import watches
from foreman_daemon.store.read_only import read_only
from foreman_daemon.supervisor.checking.base import find_base
from foreman_daemon.supervisor.checking.unseen_job import finish_of, provide_diff
from foreman_daemon.supervisor.facts.finish.evidence import evidence_of
from foreman_daemon.supervisor.facts.finish.late import late_checks_of
from foreman_daemon.supervisor.facts.finish.project_checks import checks_of_trees
from foreman_daemon.supervisor.facts.finish.suite import suite_of
from foreman_daemon.workspace.changes import MOST_FILES, changes_between, changes_since
from foreman_daemon.workspace.git import Git
from foreman_daemon.workspace.versions import version_of_commit


async def look_up(place: Place, named: str | None, variables: Mapping[str, str]) -> tuple[str, Receipt]:
    """With a few words for what it is of."""
    if not place.root:
        raise Invalid("this folder is in no git repository, so there is no version of its code to look up")
    git = Git(place.root)
    commit = git.commit(named or "HEAD")
    if named and not commit:
        raise NotFound(f"this repository has no commit {excerpt(named, 100)!r}: fetch it, or see `git log`")
    start = _fork_of(place.root, commit, variables) or (_parent_of(git, commit) if named else commit)
    case = finish_of(place, ConfigSource(place.data_dir).load(variables).settings, start, "", variables)
    case.session.row = NO_SESSION
    job = case.session.job
    changes = _of_commit(place.root, job, commit) if named else changes_since(job, place)
    if changes is None:
        raise Invalid("a repository as wide as a home folder is not looked at")
    changes = provide_diff(case, changes)
    async with read_only(Path(Layout(place.data_dir).database)) as database:
        found = [await evidence_of(case, database, changes, tree) for tree in changes.trees]
        case.provide(LATE, await late_checks_of(case, database, changes, await watches.stored(database)))
    case.provide(EVIDENCE, tuple(evidence for evidence, _ in found))
    case.provide(SUITE, suite_of(case))
    case.provide(PROJECT_CHECKS, checks_of_trees(case))
    decide(case, examine(case, ()))
    assert case.detail.receipt
    title = git.text("log", "-1", "--format=%h %s", commit, "--") if named else ""
    return f"commit {excerpt(title, 100)}" if named else "the working tree", case.detail.receipt


def _fork_of(root: str, commit: str, variables: Mapping[str, str]) -> str:
    """Where its branch left the main one. A mark in any commit since then still stands."""
    with contextlib.suppress(ForemanError):
        fork = Git(root).text("merge-base", find_base(root, None, variables).tip, commit, ok=(0, 1))
        return "" if fork == commit else fork
    return ""


def _parent_of(git: Git, commit: str) -> str:
    return git.text("rev-parse", "-q", "--verify", f"{commit}^", ok=(0, 1))


def _of_commit(root: str, job: UserJob, commit: str) -> Changes:
    files = changes_between(root, job.head or "", commit)
    tree = ChangedTree(root, job, version=version_of_commit(root, commit), is_checked_out=False)
    return Changes(tuple(files), len(files) < MOST_FILES, root=root, head=commit, trees=(tree,))
