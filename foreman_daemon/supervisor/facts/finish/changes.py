"""What has changed since the job began, and whose each change is."""

import asyncio
import os
from dataclasses import replace

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown
from foreman_daemon.core.changes import Change, Changes
from foreman_daemon.core.events import Finish
from foreman_daemon.core.ownership import OwnerQuestion, Stamp, VersionState
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import CHILDREN
from foreman_daemon.supervisor.facts.attribution import owners_of
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.workspace.changes import changes_since
from foreman_daemon.workspace.checkpoints.keeper import PATIENCE_SECONDS
from foreman_daemon.workspace.stamps import stamp_of


async def changes_of(case: Case, sources: Sources) -> Changes | Unknown:
    changes = await asyncio.wait_for(asyncio.to_thread(changes_since, case.session.job, case.place), PATIENCE_SECONDS)
    if changes is None:
        return NOT_GATHERED
    family = [child.row for child in case.known(CHILDREN) or ()]
    answers = await owners_of(sources.database, case.session, await asyncio.to_thread(_questions, changes), family)
    files = (replace(change, owner=answer.owner) for change, answer in zip(changes.files, answers, strict=True))
    return replace(changes, files=tuple(files))


def _questions(changes: Changes) -> list[OwnerQuestion]:
    return [OwnerQuestion(_stamp(change, changes.root), least=VersionState.STAGED) for change in changes.files]


def _stamp(change: Change, root: str) -> Stamp:
    """A submodule's folder need not show that it has moved."""
    stamp = None if change.submodule else stamp_of(os.path.join(root, change.path))
    return stamp or Stamp(change.changed_at)


PROVIDER = FactProvider(CHANGES, lambda case: isinstance(case.event, Finish), changes_of)
