"""The crew's engine."""

from foreman_daemon.supervisor.supervisor import Supervisor


class Crew:
    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor

    @property
    def busy(self) -> bool:
        """Whether any child is running or queued. The daemon does not idle out while one is."""
        return False

    async def recover(self) -> None:
        """At the daemon's start."""

    async def close(self) -> None:
        """When the daemon begins to stop: end every child and every open wait."""
