"""What the supervisor sees of decision models."""

from collections.abc import Mapping, Sequence

from foreman_daemon.core.case import Case
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.verdict import Finding
from foreman_daemon.store.database import Database


class Panel:
    def __init__(self, database: Database) -> None:
        self._database = database

    def wanted_commands(self, case: Case) -> set[str]:
        """The ids of the evidence commands that this event's checks name."""
        return set()

    async def advise(self, case: Case, findings: Sequence[Finding]) -> list[Finding]:
        """Runs on every event, under the session's lock, after the embedded rules. Returns findings to add."""
        return []

    async def close(self) -> None:
        pass


def problems(settings: Settings, variables: Mapping[str, str]) -> list[str]:
    """Settings of decision models that cannot be honoured: one line each, with its fix."""
    return []
