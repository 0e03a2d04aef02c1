"""Codex's wiring. It runs only hooks that the user has trusted, and keys that trust by their place in the file."""

import json
import re
import shutil
import subprocess
import threading
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from foreman_daemon.core.events import Json
from foreman_daemon.core.text import listing
from foreman_daemon.hosts.wiring.base import PATIENCE, Diagnosis
from foreman_daemon.hosts.wiring.commands import is_committed, runs_shim
from foreman_daemon.hosts.wiring.files import content_of
from foreman_daemon.hosts.wiring.hooks import HookEntry, HookWiring, entries
from foreman_daemon.hosts.wiring.jsonc import JsonText
from foreman_daemon.version import VERSION

TRUST = "Start `codex`, type /hooks and trust the foreman hooks. Until then Codex skips them without a word."


class CodexWiring(HookWiring):
    shows_status = True
    next_step = TRUST

    def holds_place(self, settings: JsonText, entry: HookEntry) -> bool:
        later = range(entry.group + 1, len(settings.get(("hooks", entry.event))))
        return any(place[:2] == (_snake(entry.event), group) for place in self._trusted() for group in later)

    def other_files(self) -> list[Path]:
        return []  # Codex tells us itself, and loads a project's only if the project is trusted.

    def after_moving_handlers(self) -> list[str]:
        return ["A hook of your own shared a group with ours and has moved up. Trust it again with /hooks in Codex."]

    def problems(self, settings: JsonText) -> Iterator[Diagnosis]:
        yield from super().problems(settings)
        if self.project and not (shutil.which(self.host.program) and entries(settings)[0].is_committed):
            return  # It is for colleagues, or was written by hand.
        report = ask_codex()
        yield from self._from_config(settings) if report is None else self._from_report(report)

    def _from_report(self, report: Json) -> Iterator[Diagnosis]:
        ours = [hook for hook in report.get("hooks", []) if runs_shim(hook.get("command"))]
        ours = [hook for hook in ours if is_committed(hook["command"]) == bool(self.project)]
        if not ours and self.project:
            yield self.warning(f"Codex does not load {self.path}", "Start `codex` here, and trust the project.")
        elif not ours:
            said = "; ".join(map(str, [*report.get("errors", []), *report.get("warnings", [])]))
            fix = f"Mend {self.path}, and see that {self.folder}/config.toml does not set `features.hooks = false`."
            yield self.fault(f"Codex does not load the hooks: {said or 'it gives no reason'}", fix)
        elif off := [hook for hook in ours if hook.get("trustStatus") not in ("trusted", "managed")]:
            yield self._untrusted([hook["eventName"][0].upper() + hook["eventName"][1:] for hook in off])
        elif not all(hook.get("enabled", True) for hook in ours):
            yield self.fault("a foreman hook is switched off in Codex", "Switch it on with /hooks.")
        if len(sources := sorted({str(hook.get("sourcePath")) for hook in ours})) > 1:
            detail = f"each event is reported twice, by the hooks in {listing(sources)}"
            yield self.fault(detail, f"Keep only those in {self.path}.")

    def _from_config(self, settings: JsonText) -> Iterator[Diagnosis]:
        trusted = self._trusted()
        if off := [
            each.event for each in entries(settings) if (_snake(each.event), each.group, each.index) not in trusted
        ]:
            yield self._untrusted(off)
        else:
            detail = "the hooks were trusted once, but `codex app-server` could not be asked whether they still are"
            yield Diagnosis(self.client, "warning", detail, "Put `codex` on PATH, or look at /hooks in Codex.")

    def _untrusted(self, events: list[str]) -> Diagnosis:
        return self.fault(f"Codex does not trust the hook for {listing(events, 6)}", TRUST)

    def _trusted(self) -> set[tuple[str, int, int]]:
        """The event, group and index of each handler in our file that has ever been trusted."""
        try:
            config = tomllib.loads((content_of(self.users_folder / "config.toml") or b"").decode("utf-8-sig"))
            places = [key.rsplit(":", 3) for key, state in config["hooks"]["state"].items() if "trusted_hash" in state]
            files = {str(self.path), str(self.folder.resolve() / self.path.name), str(self.path.resolve())}
            return {(event, int(group), int(index)) for file, event, group, index in places if file in files}
        except (ValueError, LookupError, TypeError, AttributeError):
            return set()


def _snake(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()


def ask_codex(variables: Mapping[str, str] | None = None) -> Json | None:
    """Codex's own account of the hooks that apply here, for only it knows how it hashes them. None if it gives none."""
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "foremand", "version": VERSION}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": []}},
    ]
    argv, pipe = ["codex", "-c", "analytics.enabled=false", "app-server"], subprocess.PIPE
    with (
        suppress(OSError, ValueError, LookupError, TypeError),
        subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, bufsize=0, env=variables) as server,
    ):
        assert server.stdin and server.stdout
        watchdog = threading.Timer(PATIENCE, server.terminate)
        watchdog.start()
        try:
            server.stdin.write("".join(f"{json.dumps(request)}\n" for request in requests).encode())
            for message in map(json.loads, server.stdout):
                if "id" in message and message["id"] == 2:
                    return dict(message["result"]["data"][0])
        finally:
            watchdog.cancel()
            server.terminate()
    return None


WIRING = CodexWiring
