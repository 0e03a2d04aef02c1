"""What has changed since the job began, in each tree that it reached, and whose each change is."""

import asyncio
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown
from foreman_daemon.core.changes import Change, ChangedTree, Changes
from foreman_daemon.core.ownership import OwnerQuestion, Stamp, VersionState
from foreman_daemon.core.script import within
from foreman_daemon.core.session import UserJob
from foreman_daemon.core.stakes import Owner
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import CHILDREN
from foreman_daemon.judge.finish.required import weighs_the_work
from foreman_daemon.supervisor.facts.attribution import owners_of, with_drafts
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.supervisor.projects import is_a_tree_apart
from foreman_daemon.workspace.changes import changes_since
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.checkpoints.keeper import PATIENCE_SECONDS
from foreman_daemon.workspace.checkpoints.worth import place_at
from foreman_daemon.workspace.git import find_root, is_linked_worktree
from foreman_daemon.workspace.job_history import moves_since
from foreman_daemon.workspace.stamps import stamp_of


async def _gather(case: Case, sources: Sources) -> Changes | Unknown:
    looking = asyncio.to_thread(lambda: list(_in_each_tree(case)))
    found = [await _with_owners(case, sources, each) for each in await asyncio.wait_for(looking, PATIENCE_SECONDS)]
    changed = [each for each in found if _holds_work(each)] or found
    changed.sort(key=lambda each: (not within(case.place.cwd, each.root), len(each.root)))
    return _together(changed) if changed else NOT_GATHERED


def _in_each_tree(case: Case) -> Iterator[Changes]:
    edited = case.session.ledger.edited_files()
    for start in _starts(case):
        is_here = start.root in (case.place.root, case.place.cwd, "")
        place = case.place if is_here else place_at(start.root, case.place)
        if (is_here or os.path.isdir(start.root)) and (changes := changes_since(start, place, edited)):
            yield changes


def _starts(case: Case) -> Iterator[UserJob]:
    """A tree that was made and changed by one call has no checkpoint. Its reflog tells where it began."""
    job, ledger = case.session.job, case.session.ledger
    yield job
    yield from (job.model_copy(update=tree._asdict()) for tree in ledger.trees)
    edited = (os.path.dirname(path) for path, edit in ledger.edits.items() if edit.at >= job.started_at)
    roots = {case.place.root, *map(find_root, filter(None, edited))} - {tree.root for tree in ledger.trees}
    for root in sorted(filter(None, roots)):
        if is_a_tree_apart(root, case) and (is_linked_worktree(root) or not within(root, case.job_root)):
            first = next(
                ((move.old.strip("0") and move.old) or move.new for move in moves_since(root, job.started_at)), ""
            )
            yield job.model_copy(
                update={"root": root, "head": first or None, "baseline": f"clean:{first or 'HEAD'}", "log_size": 0}
            )


async def _with_owners(case: Case, sources: Sources, changes: Changes) -> Changes:
    family, session = case.known(CHILDREN) or (), case.session
    commits = [commit for tree in changes.trees for commit in tree.commits]
    asked = await asyncio.to_thread(lambda: list(_questions(changes, session.job.started_at)))
    earliest = [max(commit.at, session.job.started_at) for commit in commits]  # A commit's time is in whole seconds.
    asked += [OwnerQuestion(Stamp(at, slack=1 - at % 1)) for at in earliest]
    answers = await owners_of(sources.database, session, asked, family)
    owners = iter([Owner.OTHER_SESSION if answer.is_inherited else answer.owner for answer in answers])
    files = tuple(replace(change, owner=next(owners)) for change in changes.files)
    own = {commit.id for commit in commits if next(owners) is Owner.SESSION}
    deleted = {change.path for change in files if change.status == "deleted" and change.owner is Owner.SESSION}
    trees = []
    for tree in changes.trees:
        version = await with_drafts(sources.database, session, tree.root, tree.version, family)
        drafts = tuple(name for name in version.drafts if tree.prefix + name not in deleted)
        version = version.model_copy(update={"drafts": drafts})
        trees.append(replace(tree, version=version, commits=tuple(each for each in tree.commits if each.id in own)))
    has_run = session.ledger.deeds.ran_at >= session.job.started_at or session.ledger.edited
    lost = (changes.lost, changes.lost_for_good) if has_run else ((), ())
    return replace(changes, files=files, trees=tuple(trees), lost=lost[0], lost_for_good=lost[1])


def _questions(changes: Changes, began: float) -> Iterator[OwnerQuestion]:
    """A deletion has only its folder's time. If a newer entry explains that, it may be of any time in the job."""
    has_newer_entry = cache(Disk(changes.root).has_newer_entry)
    for change in changes.files:
        # A submodule's folder need not show that it has moved.
        stamp = None if change.submodule else stamp_of(os.path.join(changes.root, change.path))
        is_gone = changes.exact and change.status == "deleted" and not stamp
        if is_gone and change.changed_at > began and has_newer_entry(os.path.dirname(change.path)):
            stamp = Stamp(began, slack=change.changed_at - began)
        yield OwnerQuestion(stamp or Stamp(change.changed_at), least=VersionState.STAGED)


def _holds_work(changes: Changes) -> bool:
    has_commits = any(tree.commits or tree.under_way for tree in changes.trees)
    return has_commits or bool(changes.lost) or any(change.owner is Owner.SESSION for change in changes.files)


def _together(found: Sequence[Changes]) -> Changes:
    """From the top of the first. Of a repository inside it, its own checkpoint has the last word."""
    top, files, trees = found[0], dict[str, Change](), dict[str, ChangedTree]()
    lost, for_good = list[str](), list[str]()
    for changes in found:
        prefix = "" if changes is top else f"{os.path.relpath(changes.root, top.root)}/"
        files |= {prefix + each.path: replace(each, path=prefix + each.path) for each in changes.files}
        trees |= {tree.root: replace(tree, prefix=prefix + tree.prefix) for tree in changes.trees}
        lost += (prefix + path for path in changes.lost)
        for_good += (prefix + path for path in changes.lost_for_good)
    return replace(
        top,
        files=tuple(files.values()),
        complete=all(each.complete for each in found),
        trees=tuple(trees.values()),
        lost=tuple(lost),
        lost_for_good=tuple(for_good),
    )


PROVIDER = FactProvider(CHANGES, weighs_the_work, _gather)
