"""Claude Code's wiring."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from foreman_daemon.core.errors import ForemanError
from foreman_daemon.hosts.wiring.base import Diagnosis, projects_here
from foreman_daemon.hosts.wiring.files import content_of
from foreman_daemon.hosts.wiring.hooks import HookWiring
from foreman_daemon.hosts.wiring.jsonc import JsonText

MANAGED = [
    Path(folder, "managed-settings.json") for folder in ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
]


class ClaudeWiring(HookWiring):
    reads_bom = True
    next_step = "Restart any Claude Code that is running."

    def obstacles(self, settings: JsonText) -> Iterator[Diagnosis]:
        yield from super().obstacles(settings)
        local = [project / self.files.folder / name for project in projects_here() for name in self.files.names[::-1]]
        for path in MANAGED:
            if self._setting(path, "allowManagedHooksOnly"):
                yield self.fault(f"{path} sets allowManagedHooksOnly", "Ask your administrator.")
        for path in [*MANAGED, *local, self.path]:  # The first to set it decides.
            if (disabled := self._setting(path, "disableAllHooks")) is not None:
                if disabled:
                    yield self.fault(f"{path} sets disableAllHooks, so no hook runs", "Remove it.")
                break

    def _setting(self, path: Path, name: str) -> object:
        with suppress(ForemanError, OSError):  # Claude Code ignores a file that it cannot read.
            return self.read(content_of(path)).get((name,))
        return None


WIRING = ClaudeWiring
