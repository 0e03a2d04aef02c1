"""The failures that were reported late, and that nothing has mended since."""

import asyncio
import os
from collections.abc import Mapping, Sequence

from foreman_daemon.api.digest.failures import is_mended
from foreman_daemon.api.digest.jobs import PastJob
from foreman_daemon.api.digest.views import Concern
from foreman_daemon.core.watches import Watch
from foreman_daemon.store import results
from foreman_daemon.store.database import Database
from foreman_daemon.workspace.git import branch_tips, surviving_tree


async def standing_failures(database: Database, watches: Sequence[Watch], since: float) -> list[Watch]:
    """The latest of each check on each branch."""
    ended = (each for each in watches if each.status in ("passed", "failed"))
    latest = {(each.repository, each.branch, each.check): each for each in ended}
    failed = (each for each in latest.values() if each.status == "failed")
    return [watch for watch in failed if await _stands(database, watch, since)]


async def _stands(database: Database, watch: Watch, since: float) -> bool:
    """Your own pushes are not watched. So an older failure of CI stands only while its branch has not moved on."""
    is_recent = watch.failed_at >= since
    if not os.path.isdir(watch.repository) or (watch.check and not is_recent):
        return False
    tips = await asyncio.to_thread(branch_tips, surviving_tree(watch.root, watch.repository))
    if not watch.check:
        return is_recent or (bool(tips) and 0 < (tips or {}).get(watch.branch, 0) <= watch.started_at)
    found = await results.since(database, watch.repository, watch.started_at)
    later = [each for each in found if each.at > watch.started_at and each.branch == watch.branch]
    later += [each for each in found if each.at > watch.started_at and each.root == watch.root and each not in later]
    is_gone = bool(watch.branch and tips) and watch.branch not in (tips or ())
    return not is_gone and not all(is_mended(name, watch.root, found, later) for name in watch.failing)


def concerns_of(failures: Sequence[Watch], jobs: Mapping[str, Sequence[PastJob]]) -> list[Concern]:
    """A trial's failure that a later receipt has named is told with that receipt."""

    def is_on_a_receipt(watch: Watch) -> bool:
        later = (job for job in jobs.get(watch.root, ()) if job.finish and job.finish.at > watch.failed_at)
        return any(job.receipt and set(watch.failing) <= set(job.receipt.failing) for job in later)

    return [
        Concern(
            kind="failing" if watch.check else "ci",
            text=watch.text,
            repository=watch.root,
            branch=watch.branch,
            **watch.session._asdict(),
            job=watch.job,
            decision_id=watch.decision_id,
            at=watch.failed_at,
            earlier=False,
        )
        for watch in failures
        if not (watch.check and is_on_a_receipt(watch))
    ]
