"""Claude Code's wiring."""

from collections.abc import Iterator
from pathlib import Path

from foreman_daemon.hosts.wiring.base import Diagnosis, projects_here
from foreman_daemon.hosts.wiring.hooks import HookWiring
from foreman_daemon.hosts.wiring.jsonc import JsonText

MANAGED = [
    Path(folder, "managed-settings.json") for folder in ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
]


class ClaudeWiring(HookWiring):
    reads_bom = True
    shows_status = True
    next_step = "Restart any Claude Code that is running."

    def obstacles(self, settings: JsonText) -> Iterator[Diagnosis]:
        yield from super().obstacles(settings)
        local = [project / self.files.folder / name for project in projects_here() for name in self.files.names[::-1]]
        for path in MANAGED:
            if self.setting(path, ("allowManagedHooksOnly",)):
                yield self.fault(f"{path} sets allowManagedHooksOnly", "Ask your administrator.")
        yield from self.switched_off([*MANAGED, *local, self.users_path], ("disableAllHooks",), True)


WIRING = ClaudeWiring
