"""The stored results, each set against the code that the job leaves in each of its trees."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from foreman_daemon.core.case import Case, View
from foreman_daemon.core.changes import ChangedTree, Changes
from foreman_daemon.core.evidence import EVERY_FILE, NOT_TAKEN, UNSURE, CodeVersion, Placed, Result, TreeEvidence
from foreman_daemon.core.script import within
from foreman_daemon.judge.facts import CHANGES, own_changes
from foreman_daemon.judge.finish.facts import EVIDENCE
from foreman_daemon.judge.finish.placing import evidence_by_edits, place, place_by_edits
from foreman_daemon.judge.finish.required import weighs_the_work
from foreman_daemon.judge.readers import paths
from foreman_daemon.store import results
from foreman_daemon.store.database import Database
from foreman_daemon.store.statements import Query
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.comparing import CodeInQuestion, is_litter
from foreman_daemon.workspace.git import is_linked_worktree, repository_of
from foreman_daemon.workspace.stamps import CLOCK_TICK
from foreman_daemon.workspace.versions import as_stored, version_of_commit

MOST_OTHER_COMMITS = 3  # To compare with another session's commit starts a process.


async def _gather(case: Case, sources: Sources) -> tuple[TreeEvidence, ...]:
    await sources.results.settled()
    if (changes := case.known(CHANGES)) is None:
        own = await results.bearing_on(sources.database, "", (), case.session.row)
        return evidence_by_edits(case, own)
    found = [await evidence_of(case, sources.database, changes, tree) for tree in changes.trees]
    await sources.database.commit([query for _, carried in found for query in carried])
    return tuple(evidence for evidence, _ in found)


async def evidence_of(
    view: View, database: Database, changes: Changes, tree: ChangedTree
) -> tuple[TreeEvidence, list[Query]]:
    """With the statements that let a later reader find the results that hold of this code without its texts."""
    repository = repository_of(tree.root)
    head = tree.version.heads.get("") if has_shipped(view, tree) else None
    commit = await asyncio.to_thread(version_of_commit, tree.root, head) if head else None
    versions = {tree.version.id, (commit or tree.version).id} - {NOT_TAKEN}
    stored = await results.bearing_on(database, repository, versions, view.session.row)
    evidence = await asyncio.to_thread(_weighed, view, changes, tree, commit, stored)
    version = commit if commit and not evidence.not_committed else tree.version
    known = {(result.at, result.kind, result.tool) for result in stored if result.version.id == version.id}
    holding = (
        each.result for each in evidence.results if each.is_current and each.is_certain and each.result.version.id
    )
    new = [each for each in holding if (each.at, each.kind, each.tool) not in known and each.version.id != NOT_TAKEN]
    kept = as_stored(version)
    return evidence, [results.put_for_version(repository, each.model_copy(update={"version": kept})) for each in new]


def has_shipped(view: View, tree: ChangedTree) -> bool:
    """Whether this turn has committed or pushed. An earlier turn's commit has had its receipt."""
    ledger = view.session.ledger
    since, deeds = max(ledger.reported_at, view.session.job.started_at), ledger.deeds
    has_committed = any(max(commit.at, deeds.committed_at) > ledger.reported_at for commit in tree.commits)
    return has_committed or bool(deeds.push and deeds.push.at >= since and not tree.prefix)


def _weighed(
    view: View, changes: Changes, tree: ChangedTree, commit: CodeVersion | None, stored: Sequence[Result]
) -> TreeEvidence:
    own = [each for each in own_changes(view, changes) if each.path.startswith(tree.prefix)]
    at_start = {each.path.removeprefix(tree.prefix): each.before_id for each in own}
    left = [tree.prefix + path for path in left_uncommitted(tree.version)] if commit else []
    candidates = list(_candidates(view, changes, tree, stored))

    def placed_in(code: CodeInQuestion) -> tuple[Placed, ...]:
        placed: dict[object, Placed] = {}
        for result in candidates:
            key, now = (
                (result.at, result.kind, result.tool, result.argv),
                _placed(view, changes, tree, code, at_start, result),
            )
            if key not in placed or (now.is_current and not placed[key].is_current):  # One may be a copy of the other.
                placed[key] = now
        is_own = partial(_ran_here, view, changes, tree)
        return tuple(each for each in placed.values() if not each.differs or each.is_of_start or is_own(each.result))

    evidence = TreeEvidence(tree.root, tree.prefix, not tree.inside or is_linked_worktree(tree.root))
    in_tree = placed_in(CodeInQuestion(tree.root, tree.version, tree.is_checked_out))
    in_commit = placed_in(CodeInQuestion(tree.root, commit, is_checked_out=False)) if commit and left else ()
    return replace(evidence, results=in_tree, of_commit=in_commit, not_committed=tuple(left))


def left_uncommitted(version: CodeVersion) -> Iterator[str]:
    for path, (committed, _) in version.files.items():
        if paths.is_versioned(path) and path not in version.drafts and (committed or not is_litter(path)):
            yield path


def _candidates(view: View, changes: Changes, tree: ChangedTree, stored: Sequence[Result]) -> Iterator[Result]:
    """A run in another worktree of the repository counts as if it had been here."""
    is_own = partial(_ran_here, view, changes, tree)
    others = dict.fromkeys(each.version.heads.get("") for each in reversed(stored) if not is_own(each))
    near = {tree.version.heads.get(""), *list(others)[:MOST_OTHER_COMMITS]}
    for result in stored:
        version = result.version
        is_near = version.id == tree.version.id or version.heads.get("") in near
        if is_own(result):
            yield result
        elif is_near and version.id not in ("", NOT_TAKEN) and _is_of_repository(result, tree, view):
            yield result.model_copy(update={"root": tree.root, "scope": result.scope.moved(result.root, tree.root)})


def _is_of_repository(result: Result, tree: ChangedTree, view: View) -> bool:
    return result.session != view.session.row or repository_of(result.root) == repository_of(tree.root)


def _ran_here(view: View, changes: Changes, tree: ChangedTree, result: Result) -> bool:
    """A run of the session's that met no tree, such as that of a script, goes with the first."""
    is_here = result.root == tree.root if result.version.id else tree is changes.trees[0]
    return result.session == view.session.row and is_here


def _placed(
    view: View, changes: Changes, tree: ChangedTree, code: CodeInQuestion, at_start: dict[str, str], result: Result
) -> Placed:
    ids = (result.version.id, code.version.id)
    is_own = result.session == view.session.row
    if NOT_TAKEN in ids or not all(ids):
        placed = place_by_edits(view, result, changes.root) if is_own else Placed(result, (EVERY_FILE,))
        return replace(placed, is_certain=NOT_TAKEN not in ids)
    difference = {**code.difference_from(result.version), **_edits_not_on_disk(view, tree.root, result)}
    placed = place(result, difference, at_start, tree.prefix, lambda path: code.is_cosmetic(path, difference[path]))
    if is_own and not at_start:  # The tree shows none of the job's work.
        return replace(placed, met_old_code=place_by_edits(view, result, changes.root).met_old_code)
    return placed


def _edits_not_on_disk(view: View, root: str, result: Result) -> dict[str, tuple[str, str]]:
    """As when the agent works in a container that has a copy of the tree. Then its edits stand in for the content."""
    met, disk = result.edits if result.session == view.session.row else {}, Disk(root)
    edits = view.session.ledger.edits.items()
    later = {path: edit for path, edit in edits if within(path, root) and edit.token != met.get(path, "")}
    return {
        path[len(root) + 1 :]: (UNSURE, UNSURE)
        for path, edit in later.items()
        if disk.changed_at(path) < edit.began - CLOCK_TICK
    }


PROVIDER = FactProvider(EVIDENCE, weighs_the_work, _gather)
