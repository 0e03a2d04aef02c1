"""Gathers what a call would destroy, checkpoints before it is allowed, and records whose each change is."""

from collections.abc import Mapping

from foreman_daemon.core.case import Case
from foreman_daemon.core.stakes import Owner
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.store.database import Database, Query
from foreman_daemon.workspace.checkpoints import Checkpoints


class Guarding:
    def __init__(self, database: Database, checkpoints: Checkpoints) -> None:
        self._database, self._checkpoints = database, checkpoints

    async def gather(self, case: Case) -> None:
        """Runs on every event, before the rules. Sets `case.facts.stakes`."""

    async def settle(self, case: Case, verdict: Verdict) -> list[Query]:
        """Runs on every event, after the verdict. The statements join the event's commit."""
        return []

    async def owners(self, case: Case, changed_at: Mapping[str, float]) -> dict[str, Owner]:
        """Whose change each absolute path holds, given each one's time."""
        return dict.fromkeys(changed_at, Owner.SESSION)
