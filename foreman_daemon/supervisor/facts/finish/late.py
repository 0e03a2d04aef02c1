"""What CI has said of the code that a job leaves, and the checks of it that are still running."""

import asyncio
import time
from collections.abc import Sequence

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown, View
from foreman_daemon.core.changes import ChangedTree, Changes
from foreman_daemon.core.events import Finish
from foreman_daemon.core.evidence import Result
from foreman_daemon.core.watches import LateChecks, Watch
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import LATE
from foreman_daemon.store import results
from foreman_daemon.store.database import Database
from foreman_daemon.supervisor.facts.finish.evidence import has_shipped, left_uncommitted
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.workspace.git import repository_of
from foreman_daemon.workspace.versions import version_of_commit


async def _gather(case: Case, sources: Sources) -> LateChecks | Unknown:
    if (changes := case.known(CHANGES)) is None:
        return NOT_GATHERED
    return await late_checks_of(case, sources.database, changes, list(sources.watches.kept.values()))


async def late_checks_of(view: View, database: Database, changes: Changes, watches: Sequence[Watch]) -> LateChecks:
    """CI meets a commit, whatever drafts of the user's lie beside it."""
    running: list[Watch] = []
    ci: list[Result] = []
    for tree in changes.trees:
        repository, head = repository_of(tree.root), tree.version.heads.get("")
        live = [each for each in watches if each.repository == repository and each.is_running(time.time())]
        running += (each for each in live if each.check and each.version.id == tree.version.id)
        if head and (has_shipped(view, tree) or not any(left_uncommitted(tree.version))):
            awaited = [each for each in live if each.commit == head][-1:]
            running += awaited
            ci += [] if awaited else await _of_commit(database, tree, head)
    return LateChecks(tuple(running), tuple(ci))


async def _of_commit(database: Database, tree: ChangedTree, commit: str) -> list[Result]:
    """Of another commit with the same code only a pass counts, since a change of prose may have mended a failure."""
    version = await asyncio.to_thread(version_of_commit, tree.root, commit) if tree.version.files else tree.version
    found = await results.of_ci(database, repository_of(tree.root), version.id)
    own = [each for each in found if each.commit == commit]
    return own[-1:] or [each for each in found[-1:] if each.status == "passed"]


PROVIDER = FactProvider(LATE, lambda case: isinstance(case.event, Finish), _gather)
