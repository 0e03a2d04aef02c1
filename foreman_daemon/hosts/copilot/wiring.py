"""Copilot CLI's wiring: a file of our own among its hooks, in the form that it shares with Claude Code."""

from collections.abc import Iterator

from foreman_daemon.core.events import Json
from foreman_daemon.hosts.wiring.base import Diagnosis, projects_here
from foreman_daemon.hosts.wiring.hooks import HookWiring
from foreman_daemon.hosts.wiring.jsonc import JsonText

_PROJECT_SETTINGS = [
    f"{folder}/settings{kind}.json" for folder in (".github/copilot", ".claude") for kind in (".local", "")
]


class CopilotWiring(HookWiring):
    fail_closed = {}  # It refuses a call whose hook fails, unasked.
    next_step = "Restart any Copilot CLI that is running."

    def handler(self, event: str, data_dir: str | None) -> Json:
        """On a colleague's Windows the command would fail, and every call with it."""
        return super().handler(event, data_dir) | ({"powershell": "exit 0"} if self.project else {})

    def obstacles(self, settings: JsonText) -> Iterator[Diagnosis]:
        yield from super().obstacles(settings)
        local = [project / name for project in projects_here() for name in _PROJECT_SETTINGS]
        yield from self.switched_off([self.path], ("disableAllHooks",), True)
        yield from self.switched_off([*local, self.users_folder / "settings.json"], ("disableAllHooks",), True)


WIRING = CopilotWiring
