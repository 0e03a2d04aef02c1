"""Stores each result with the version of the code that it met.

The version is taken after the answer has gone out. Until then the stored result is of unknown code.
"""

import asyncio
import contextlib
import logging
from collections.abc import Coroutine, Iterator, Sequence
from typing import Any

from foreman_daemon.core.case import Case, Place
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.evidence import EVERY_FILE, NOT_TAKEN, CodeVersion, NewResult, Result
from foreman_daemon.core.script import within
from foreman_daemon.core.session import Session
from foreman_daemon.store import results
from foreman_daemon.store.database import Database
from foreman_daemon.store.statements import Query
from foreman_daemon.supervisor.facts.attribution import with_drafts
from foreman_daemon.workspace.checkpoints.worth import is_too_wide, place_at, tree_root
from foreman_daemon.workspace.git import branch_at, find_root, repository_of
from foreman_daemon.workspace.projects.finder import checks_at
from foreman_daemon.workspace.versions import as_checked, version_at, warm

PATIENCE_SECONDS = 10

log = logging.getLogger(__name__)


class ResultKeeper:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._under_way: dict[asyncio.Task[None], int | None] = {}  # Each with the session that waits for it.

    def rows_of(self, case: Case) -> Iterator[Query]:
        """For the event's own commit."""
        for number, new in enumerate(case.drafts.results):
            result, root = new.result, _tree_of(new, case.place)
            if root:
                result.root, result.branch, result.version = root, branch_at(root), CodeVersion(id=NOT_TAKEN)
            yield results.put(repository_of(result.root), result, number)

    def take_versions(self, case: Case) -> None:
        """Once those rows are committed."""
        numbered = list(enumerate(case.drafts.results))
        for root in {new.result.root for _, new in numbered if new.result.version.id}:
            own = [(number, new) for number, new in numbered if new.result.root == root and new.result.version.id]
            edited = case.session.ledger.edited_files()
            self._start(self._take(case.session, place_at(root, case.place), own, edited), case.session.row)
        if case.new_job and case.place.root and (head := case.session.job.head):
            self._start(asyncio.to_thread(warm, case.place.root, head), None)
        if case.place.root and case.session.job.head and (case.new_job or numbered):  # So that no finish waits for it.
            self._start(asyncio.to_thread(_find_checks, case.place), None)

    async def settled(self, session: int | None = None) -> None:
        """Wait for the versions that are being taken: for one session, or for all."""
        if tasks := [task for task, row in self._under_way.items() if row is not None and session in (None, row)]:
            await asyncio.wait(tasks, timeout=PATIENCE_SECONDS)

    async def close(self) -> None:
        await self.settled()
        for task in list(self._under_way):
            task.cancel()

    def _start(self, work: Coroutine[Any, Any, None], session: int | None) -> None:
        async def contained() -> None:
            try:
                with contextlib.suppress(ForemanError, OSError):  # The result stays unknown, and the receipt says so.
                    await work
            except Exception:
                log.exception("taking the version of the code failed")

        task = asyncio.create_task(contained())
        self._under_way[task] = session
        task.add_done_callback(self._under_way.pop)

    async def _take(
        self, session: Session, place: Place, own: Sequence[tuple[int, NewResult]], edited: list[str]
    ) -> None:
        def versioned(new: NewResult) -> Result:
            unsure = [path[len(root) + 1 :] for path in new.unsure if within(path, root)]
            return new.result.model_copy(update={"version": as_checked(version, root, new.settled_at or 0, unsure)})

        root = tree_root(place)
        version = await with_drafts(self._database, session, root, await asyncio.to_thread(version_at, place, edited))
        rows = await asyncio.to_thread(lambda: [results.put(repository_of(root), versioned(new), n) for n, new in own])
        await self._database.commit(rows)


def _find_checks(place: Place) -> None:
    checks_at(tree_root(place), place)


def _tree_of(new: NewResult, place: Place) -> str | None:
    """None if no tree shows the code that it met, as when the rest of its call has put other code there."""
    folder, own = new.result.scope.folder or new.result.root, tree_root(place)
    if new.settled_at is None or EVERY_FILE in new.unsure:
        return None
    root = find_root(folder)
    if root and not is_too_wide(root, place):
        return root
    return None if is_too_wide(own, place) else own
