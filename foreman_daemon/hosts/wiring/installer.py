"""Plans and makes the changes of `install` and `uninstall`."""

import contextlib
import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.text import digest
from foreman_daemon.hosts.wiring.base import InstallOptions, Wiring
from foreman_daemon.hosts.wiring.files import Rewrite, content_of
from foreman_daemon.hosts.wiring.jsonc import JsonText
from foreman_daemon.hosts.wiring.loaders import LoaderWiring
from foreman_daemon.hosts.wiring.settings import NEW_FILE, Extras, SettingsWiring


class EarlierSettings(BaseModel):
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

    def apply(self, layout: Layout, shared: bool = False) -> None:
        """`shared`: new files are for a repository, and get the usual rights."""
        if self.origin and self.origin.after:
            layout.prepare()
        for rewrite in filter(None, [*self.rewrites, self.origin]):
            rewrite.apply(shared and rewrite is not self.origin)
        for folder in self.spent_folders:
            with contextlib.suppress(OSError):  # The host has put files of its own there.
                folder.rmdir()


def plan_install(wiring: Wiring, options: InstallOptions, layout: Layout) -> Plan:
    before, record, origin = _content(wiring), _record_path(wiring, layout), None
    if isinstance(wiring, LoaderWiring):
        if not wiring.holds_ours(before):
            made = EarlierSettings(new_folders=_new_folders(wiring))
            origin = Rewrite(record, content_of(record), made.model_dump_json().encode())
        rewrite = Rewrite(wiring.path, before, wiring.wanted(before, options))
        return Plan(_changing(rewrite, Extras()), [wiring.next_step], origin)
    assert isinstance(wiring, SettingsWiring)
    settings = wiring.read(before)
    if not wiring.is_wired(settings):
        origin = Rewrite(record, content_of(record), _origin(wiring, settings, before).model_dump_json().encode())
    extras = wiring.wire(settings, options)
    steps = [*(f"{check.detail}. {check.fix}" for check in wiring.obstacles(settings)), *extras.steps]
    return Plan(_changing(Rewrite(wiring.path, before, settings.text), extras), steps, origin)


def plan_uninstall(wiring: Wiring, options: InstallOptions, layout: Layout) -> Plan:
    before = _content(wiring)
    if isinstance(wiring, LoaderWiring):
        if before is None or not wiring.holds_ours(before):
            return Plan([], [])
        record, origin = _recorded(wiring, layout, wiring.data_dir_in(before.decode(errors="replace")))
        return Plan([Rewrite(wiring.path, before, None)], [], record, tuple(origin.new_folders))
    assert isinstance(wiring, SettingsWiring)
    if not wiring.is_wired(settings := wiring.read(before)):
        return Plan([], [])
    record, origin = _recorded(wiring, layout, wiring.data_dir(settings))
    untouched = {route for route in wiring.containers() if settings.is_bare(route)}
    extras = wiring.unwire(settings, options)
    for route in [*reversed(wiring.containers()), ()]:
        if settings.is_bare(route) and route not in untouched:
            if text := origin.bare.get(json.dumps(route), "" if route else "{}"):
                settings.rewrite(route, text.encode())
            else:
                settings.remove(route)
    after: bytes | None = settings.text
    # A colleague who takes committed hooks out has no record of how they came.
    if (origin.blank or (wiring.project and not record)) and after == NEW_FILE:
        after = None if origin.blank_text is None else origin.blank_text.encode()
    rewrites = _changing(Rewrite(wiring.path, before, after), extras)
    if wiring.is_wired(settings):
        return Plan(rewrites, extras.steps)
    return Plan(rewrites, extras.steps, record, tuple(origin.new_folders))


def _content(wiring: Wiring) -> bytes | None:
    """A link in a repository is someone else's word for where we should write."""
    if wiring.project and not wiring.path.resolve().is_relative_to(wiring.project.resolve()):
        raise Invalid(f"{wiring.path} leads out of the repository, to {wiring.path.resolve()}")
    return content_of(wiring.path)


def _recorded(wiring: Wiring, layout: Layout, data_dir: str | None) -> tuple[Rewrite | None, EarlierSettings]:
    """The removal of the record, and what it says. Without one, every part that we leave empty is taken to be ours."""
    path = _record_path(wiring, layout)
    path = path if path.exists() else _record_path(wiring, Layout(data_dir))
    recorded, origin = content_of(path), EarlierSettings()
    with contextlib.suppress(ValidationError):
        origin = EarlierSettings.model_validate_json(recorded or b"")
    return None if recorded is None else Rewrite(path, recorded, None), origin


def _new_folders(wiring: Wiring) -> list[Path]:
    return [folder for folder in wiring.path.resolve().parents if not folder.exists()]


def _origin(wiring: SettingsWiring, settings: JsonText, content: bytes | None) -> EarlierSettings:
    routes = [route for route in [(), *wiring.containers()] if settings.is_bare(route)]
    blank = not (content or b"").strip()
    return EarlierSettings(
        blank=blank,
        blank_text=content.decode() if blank and content is not None else None,
        new_folders=_new_folders(wiring),
        bare={json.dumps(route): settings.source(route).decode() for route in routes},
    )


def _record_path(wiring: Wiring, layout: Layout) -> Path:
    return Path(layout.data_dir, f"installed-{wiring.client}-{digest(str(wiring.path))[:8]}.json")


def _changing(settings: Rewrite, extras: Extras) -> list[Rewrite]:
    return [rewrite for rewrite in (*extras.files, settings) if rewrite.before != rewrite.after]
