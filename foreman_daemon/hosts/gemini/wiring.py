"""Gemini CLI's wiring."""

from collections.abc import Iterator

from foreman_daemon.core.events import Json
from foreman_daemon.hosts.wiring.base import Diagnosis, projects_here
from foreman_daemon.hosts.wiring.hooks import HookWiring, entries
from foreman_daemon.hosts.wiring.jsonc import JsonText


class GeminiWiring(HookWiring):
    reads_comments = True
    fail_closed = {}  # It has no such key.
    next_step = "Restart any Gemini CLI that is running. It runs hooks only in folders that you have trusted."

    def handler(self, event: str, data_dir: str | None) -> Json:
        """The screen shows the name, in place of the command, while a hook runs."""
        handler = super().handler(event, data_dir)
        return handler | {"timeout": handler["timeout"] * 1000, "name": "foreman"}

    def obstacles(self, settings: JsonText) -> Iterator[Diagnosis]:
        yield from super().obstacles(settings)
        names = [entry.handler.get("name") or entry.handler["command"] for entry in entries(settings)]
        local = (project / self.files.folder / self.path.name for project in projects_here())
        paths = list(dict.fromkeys([*local, self.users_path]))
        yield from self.switched_off(paths, ("hooksConfig", "enabled"), False)
        for path in paths:
            disabled = self.setting(path, ("hooksConfig", "disabled"))
            if isinstance(disabled, list) and any(name in disabled for name in names):
                yield self.fault(f"{path} lists our hook in hooksConfig.disabled", "Type /hooks enable foreman.")


WIRING = GeminiWiring
