"""Plans and makes the changes of `install` and `uninstall`."""

import contextlib
import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from foreman_daemon.client.layout import Layout
from foreman_daemon.core.text import digest
from foreman_daemon.hosts.wiring.base import NEW_FILE, Extras, InstallOptions, Wiring
from foreman_daemon.hosts.wiring.files import Rewrite, content_of
from foreman_daemon.hosts.wiring.jsonc import JsonText


class Origin(BaseModel):
    """What the settings cannot tell once we are in them: which of their empty parts were there before.

    It is kept in the data directory, and holds none of the user's settings.
    """

    blank: bool = False  # The file was missing, or held only white space:
    blank_text: str | None = None
    new_folders: list[Path] = []
    bare: dict[str, str] = {}  # The text of each empty object or array, by the JSON of its route.


@dataclass(frozen=True, slots=True)
class Plan:
    rewrites: list[Rewrite]  # Only those that change something.
    steps: list[str]
    origin: Rewrite | None = None
    spent_folders: tuple[Path, ...] = ()

    def apply(self, layout: Layout) -> None:
        if self.origin and self.origin.after:
            layout.prepare()
        for rewrite in filter(None, [*self.rewrites, self.origin]):
            rewrite.apply()
        for folder in self.spent_folders:
            with contextlib.suppress(OSError):  # The host has put files of its own there.
                folder.rmdir()


def plan_install(wiring: Wiring, options: InstallOptions, layout: Layout) -> Plan:
    before = content_of(wiring.path)
    settings, record = wiring.read(before), _record_path(wiring, layout)
    origin = None
    if not wiring.is_wired(settings):
        origin = Rewrite(record, content_of(record), _origin(wiring, settings, before).model_dump_json().encode())
    extras = wiring.wire(settings, options)
    steps = [*(f"{check.detail}. {check.fix}" for check in wiring.obstacles(settings)), *extras.steps]
    return Plan(_changing(Rewrite(wiring.path, before, settings.text), extras), steps, origin)


def plan_uninstall(wiring: Wiring, options: InstallOptions, layout: Layout) -> Plan:
    before = content_of(wiring.path)
    settings, record = wiring.read(before), _record_path(wiring, layout)
    if not wiring.is_wired(settings):
        return Plan([], [])
    if not record.exists():
        record = _record_path(wiring, Layout(wiring.data_dir(settings)))
    recorded, origin = content_of(record), Origin()
    with contextlib.suppress(ValidationError):  # Without it, every part that we leave empty is taken to be ours.
        origin = Origin.model_validate_json(recorded or b"")
    untouched = {route for route in wiring.containers() if settings.is_bare(route)}
    extras = wiring.unwire(settings, options)
    for route in [*reversed(wiring.containers()), ()]:
        if settings.is_bare(route) and route not in untouched:
            if text := origin.bare.get(json.dumps(route), "" if route else "{}"):
                settings.rewrite(route, text.encode())
            else:
                settings.remove(route)
    after: bytes | None = settings.text
    if origin.blank and after == NEW_FILE:
        after = None if origin.blank_text is None else origin.blank_text.encode()
    rewrites = _changing(Rewrite(wiring.path, before, after), extras)
    if wiring.is_wired(settings) or recorded is None:
        return Plan(rewrites, extras.steps)
    return Plan(rewrites, extras.steps, Rewrite(record, recorded, None), tuple(origin.new_folders))


def _origin(wiring: Wiring, settings: JsonText, content: bytes | None) -> Origin:
    routes = [route for route in [(), *wiring.containers()] if settings.is_bare(route)]
    blank = not (content or b"").strip()
    return Origin(
        blank=blank,
        blank_text=content.decode() if blank and content is not None else None,
        new_folders=[folder for folder in wiring.path.resolve().parents if not folder.exists()],
        bare={json.dumps(route): settings.source(route).decode() for route in routes},
    )


def _record_path(wiring: Wiring, layout: Layout) -> Path:
    return Path(layout.data_dir, f"installed-{wiring.client}-{digest(str(wiring.path))[:8]}.json")


def _changing(settings: Rewrite, extras: Extras) -> list[Rewrite]:
    return [rewrite for rewrite in (*extras.files, settings) if rewrite.before != rewrite.after]
