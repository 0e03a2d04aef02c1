"""Checkpoints the tree at a prompt; at a finish, gathers what has changed since and runs evidence commands."""

from collections.abc import Collection

from foreman_daemon.core.case import Case
from foreman_daemon.supervisor.guarding import Guarding
from foreman_daemon.workspace.checkpoints import Checkpoints


class Surveying:
    def __init__(self, checkpoints: Checkpoints, guarding: Guarding) -> None:
        self._checkpoints, self._guarding = checkpoints, guarding

    async def gather(self, case: Case, wanted_commands: Collection[str]) -> None:
        """Runs on every event, before the rules. `wanted_commands` are those that a decision model will be shown."""
