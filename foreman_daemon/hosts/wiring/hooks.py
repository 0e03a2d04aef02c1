"""The wiring of a host with command hooks: one handler for each event."""

import os
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, cast

from foreman_daemon.client.wire import ANSWER_SECONDS, START_SECONDS
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.events import Died, End, Event, Finish, Interrupt, Json, ToolCall, Waiting
from foreman_daemon.core.text import listing
from foreman_daemon.hosts.hook_adapter import HookAdapter
from foreman_daemon.hosts.wiring.base import (
    Diagnosis,
    InstallOptions,
    projects_here,
    unusual,
)
from foreman_daemon.hosts.wiring.commands import (
    committed_command,
    failure_of,
    is_committed,
    runs_shim,
    unguarded,
    users_command,
)
from foreman_daemon.hosts.wiring.files import content_of
from foreman_daemon.hosts.wiring.jsonc import JsonText, Route
from foreman_daemon.hosts.wiring.settings import Extras, SettingsWiring

# Fixed, because Codex withdraws its trust from a handler that changes. At an interrupt or an end it allows only 3.
_TIMEOUTS: dict[type[Event], int] = {
    Finish: START_SECONDS + ANSWER_SECONDS,
    Interrupt: 3,
    End: 3,
    Waiting: 10,
    Died: 10,
}
_USUAL_TIMEOUT = 120
AT_A_FINISH = "foreman is checking the work"
_OPTIONAL = (Interrupt, Waiting, Died)  # Earlier releases did not wire them, and supervision works without.
_EVERY_TOOL = (None, "", "*", ".*")


@dataclass(frozen=True, slots=True)
class HookEntry:
    """A handler that runs `foreman hook`, whether we wrote it, or foreman-core, or the user."""

    event: str
    group: int
    index: int
    handler: Json
    for_all: bool  # No matcher narrows it.

    @property
    def route(self) -> Route:
        return "hooks", self.event, self.group, "hooks", self.index

    @property
    def is_committed(self) -> bool:
        return is_committed(self.handler["command"])

    @property
    def data_dir(self) -> str | None:
        words = shlex.split(unguarded(self.handler["command"]))
        for word, following in zip(words, [*words[1:], ""], strict=True):
            name, _, value = word.partition("=")
            if name in ("--data-dir", "FOREMAN_DATA_DIR"):
                return os.path.expanduser(os.path.expandvars(value or following))
        return None


def entries(settings: JsonText) -> list[HookEntry]:
    return [
        HookEntry(event, group_index, index, handler, group.get("matcher") in _EVERY_TOOL)
        for event, groups in (settings.get(("hooks",)) or {}).items()
        for group_index, group in _objects(groups)
        for index, handler in _objects(group.get("hooks"))
        if runs_shim(handler.get("command"))
    ]


def _objects(items: Any) -> list[tuple[int, Json]]:
    return [each for each in enumerate(items) if isinstance(each[1], dict)] if isinstance(items, list) else []


def _is_well_formed(group: Any) -> bool:
    handlers = group.get("hooks", []) if isinstance(group, dict) else None
    return isinstance(handlers, list) and all(
        isinstance(handler, dict)
        and "type" in handler
        and (handler["type"] != "command" or isinstance(handler.get("command"), str))
        and isinstance(handler.get("timeout") or 0, int | float)
        for handler in handlers
    )


class HookWiring(SettingsWiring):
    fail_closed: ClassVar[Json] = {"onFailure": "block"}
    next_step: ClassVar[str]
    shows_status: ClassVar[bool] = False  # While a hook runs, the screen has its `statusMessage`.

    @property
    def events(self) -> Mapping[str, type[Event]]:
        return cast(HookAdapter, self.host.adapter).events

    def containers(self) -> dict[Route, type]:
        return {("hooks",): dict, **{("hooks", event): list for event in self.events}}

    def is_wired(self, settings: JsonText) -> bool:
        return bool(entries(settings))

    def data_dir(self, settings: JsonText) -> str | None:
        return next((entry.data_dir for entry in entries(settings)), None)

    def obstacles(self, settings: JsonText) -> Iterator[Diagnosis]:
        yield from super().obstacles(settings)
        for event in self.events:
            for index, group in enumerate(settings.get(("hooks", event)) or ()):
                if not _is_well_formed(group):
                    detail = (
                        f"hooks.{event}[{index}] in {self.path} is malformed, which can switch off every hook there"
                    )
                    yield self.fault(
                        detail, 'Make it {"hooks": [{"type": "command", "command": TEXT, "timeout": NUMBER}]}.'
                    )

    def command(self, data_dir: str | None) -> str:
        if self.project:
            return committed_command(self.client, self.files)
        return users_command(self.client, self.path, data_dir)

    def handler(self, event: str, data_dir: str | None) -> Json:
        kind = self.events[event]
        handler = {"type": "command", "command": self.command(data_dir), "timeout": _TIMEOUTS.get(kind, _USUAL_TIMEOUT)}
        handler |= {"statusMessage": AT_A_FINISH} if kind is Finish and self.shows_status else {}
        # Only before a tool: failing closed at a finish would send the agent back for ever.
        # And not for colleagues, whose shell may not know the command.
        return handler | self.fail_closed if kind is ToolCall and not self.project else handler

    def wire(self, settings: JsonText, options: InstallOptions) -> Extras:
        old = entries(settings)
        data_dir = unusual(options.data_dir or self.data_dir(settings))
        kept = {entry.event: entry for entry in reversed(old) if entry.for_all and entry.event in self.events}
        for event in self.events:
            if event in kept:
                settings.replace(kept[event].route, self.handler(event, data_dir))
            else:  # Last, so that the user's own handlers keep their places.
                settings.append(("hooks", event), {"hooks": [self.handler(event, data_dir)]})
        return Extras(
            steps=[self.next_step, *self._drop(settings, [each for each in old if each not in kept.values()])]
        )

    def unwire(self, settings: JsonText, options: InstallOptions) -> Extras:
        return Extras(steps=self._drop(settings, entries(settings)))

    def _drop(self, settings: JsonText, unwanted: list[HookEntry]) -> list[str]:
        steps = []
        for entry in reversed(unwanted):
            group = entry.route[:3]
            settings.remove(entry.route)
            handlers = settings.get((*group, "hooks"))
            if not handlers and not self.holds_place(settings, entry):
                settings.remove(group)
            elif not handlers:
                settings.replace(group, {"hooks": []})
            elif entry.index < len(handlers):
                steps = self.after_moving_handlers()
            if entry.event not in self.events and not settings.get(group[:2]):
                settings.remove(group[:2])  # The host may reject the very name.
        return steps

    def holds_place(self, settings: JsonText, entry: HookEntry) -> bool:
        """Whether the group that `entry` leaves empty must stay, so that later ones keep their indexes."""
        return False

    def after_moving_handlers(self) -> list[str]:
        return []

    def problems(self, settings: JsonText) -> Iterator[Diagnosis]:
        found = entries(settings)
        events = [entry.event for entry in found if entry.for_all]
        unwired = [event for event in self.events if event not in events]
        if missing := [event for event in unwired if self.events[event] not in _OPTIONAL]:
            yield self.fault(f"{self.path} lacks the hook for {listing(missing)}")
        if doubled := [event for event in self.events if events.count(event) > 1]:
            yield self.fault(f"{self.path} has the hook twice for {listing(doubled)}")
        for path in [] if self.project else self.other_files():
            with suppress(ForemanError, OSError):  # The host ignores a file that it cannot read.
                by_hand = (each for each in entries(self.read(content_of(path))) if not each.is_committed)
                if again := [entry.event for entry in by_hand if entry.event in events]:
                    detail = f"{path} has the hook too, so it runs twice for {listing(again)}"
                    yield self.fault(detail, f"Remove it there, and keep the one in {self.path}.")
        # A repository's commands may be anyone's, so they are only compared with ours.
        commands = [] if self.project else sorted({entry.handler["command"] for entry in found})
        data_dir = self.data_dir(settings)
        if failure := next(filter(None, map(failure_of, commands)), None):
            yield self.fault(failure)
        elif unwired or not all(
            each.event in self.events and self.handler(each.event, data_dir).items() <= each.handler.items()
            for each in found
        ):
            detail = f"the hooks in {self.path} differ from this release's in their events, command or timeouts"
            yield self.warning(detail)

    def other_files(self) -> list[Path]:
        """The settings of the project that we are in, which the host reads as well."""
        folders = [project / (self.files.project_folder or self.files.folder) for project in projects_here()]
        paths = (folder / name for folder in folders for name in self.files.names if name.endswith(".json"))
        return [path for path in paths if path.resolve() != self.path.resolve()]
