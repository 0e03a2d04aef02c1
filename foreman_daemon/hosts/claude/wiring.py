"""Claude Code's wiring."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from foreman_daemon.core.events import Event
from foreman_daemon.hosts.wiring.base import Diagnosis, projects_here
from foreman_daemon.hosts.wiring.hooks import HookWiring
from foreman_daemon.hosts.wiring.jsonc import JsonText

MANAGED = [
    Path(folder, "managed-settings.json") for folder in ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
]
# Earlier releases ignore the whole file, the user's permissions too, if it names an event that they do not know.
SKIPS_UNKNOWN_EVENTS = (2, 1, 101)
LATER_EVENTS = ("Interrupt", "StopFailure")


class ClaudeWiring(HookWiring):
    reads_bom = True
    shows_status = True
    next_step = "Restart any Claude Code that is running."

    @property
    def events(self) -> Mapping[str, type[Event]]:
        release = tuple(map(int, re.findall(r"\d+", self.version)[:3]))
        is_strict = bool(release) and release < SKIPS_UNKNOWN_EVENTS
        return {name: kind for name, kind in super().events.items() if not (is_strict and name in LATER_EVENTS)}

    def problems(self, settings: JsonText) -> Iterator[Diagnosis]:
        if unknown := [name for name in LATER_EVENTS if name not in self.events and name in settings.get(("hooks",))]:
            yield self.fault(f"Claude Code {self.version} may ignore all of {self.path}, because it names {unknown[0]}")
        yield from super().problems(settings)

    def obstacles(self, settings: JsonText) -> Iterator[Diagnosis]:
        yield from super().obstacles(settings)
        local = [project / self.files.folder / name for project in projects_here() for name in self.files.names[::-1]]
        for path in MANAGED:
            if self.setting(path, ("allowManagedHooksOnly",)):
                yield self.fault(f"{path} sets allowManagedHooksOnly", "Ask your administrator.")
        yield from self.switched_off([*MANAGED, *local, self.users_path], ("disableAllHooks",), True)


WIRING = ClaudeWiring
