"""Pi's wiring: the bridges, among the extensions in its settings."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from foreman_daemon.core.shipped import shipped
from foreman_daemon.hosts.bridges import Bridge, bridge_path, too_old
from foreman_daemon.hosts.wiring.base import Diagnosis, InstallOptions, Wiring, shim_path, unusual
from foreman_daemon.hosts.wiring.files import Rewrite, content_of
from foreman_daemon.hosts.wiring.jsonc import JsonText, Route
from foreman_daemon.hosts.wiring.loaders import LoaderWiring, project_loader
from foreman_daemon.hosts.wiring.settings import Extras, SettingsWiring

EXTENSIONS = ("extensions",)
# Pi gives an extension no options. So a data directory of the user's choice is set by one more, of three lines.
POINTER = "foreman-data-dir.js"
_POINTER_TEXT = (
    "// Written by `foremand install pi`.\nprocess.env.FOREMAN_DATA_DIR ||= {};\nexport default () => {{}};\n"
)
_POINTS_TO = re.compile(rb'\|\|= (".*");')
_ENDINGS = {"/bridges/pi.js": Bridge.PI, "/bridges": Bridge.PI, "/bridges/crew/index.js": Bridge.CREW}
_PUBLISHED = re.compile(r"^(?![!-]).*(?:@thruwire/foreman-pi|foreman/integrations/pi)\b")
PACKAGE = "@earendil-works/pi-coding-agent"


def _age(wiring: Wiring) -> list[Diagnosis]:
    fault = too_old(wiring.title, PACKAGE, wiring.version)
    return [wiring.fault(fault, f"Run `npm install -g {PACKAGE}`.")] if fault else []


class PiWiring(SettingsWiring):
    reads_bom = has_crew = True

    def diagnose(self, data_dir: str) -> list[Diagnosis] | None:
        if (problems := super().diagnose(data_dir)) is not None:
            return problems + _age(self)
        entries = self._sources(self.read(content_of(self.path)))
        return self._check_published() if any(map(_PUBLISHED.match, entries)) else None

    def _check_published(self) -> list[Diagnosis]:
        """foreman-core's bridge runs the first `foreman` on PATH."""
        first = shutil.which("foreman")
        if first and shim_path().samefile(first):
            return []
        detail = f"@thruwire/foreman-pi runs the `foreman` on PATH, which is {first or 'missing'}"
        return [self.fault(detail, f"Put {shim_path().parent} first on PATH.")]

    def containers(self) -> dict[Route, type]:
        return {EXTENSIONS: list, ("packages",): list}

    def is_wired(self, settings: JsonText) -> bool:
        return bool(self._entries(settings))

    def wire(self, settings: JsonText, options: InstallOptions) -> Extras:
        data_dir = unusual(options.data_dir or self.data_dir(settings))
        wanted: dict[str, Path] = {POINTER: self.folder / POINTER} if data_dir else {}
        wanted[Bridge.PI] = bridge_path(Bridge.PI)
        old = self._entries(settings)
        if options.crew or Bridge.CREW in old.values():
            wanted[Bridge.CREW] = bridge_path(Bridge.CREW)
        kept = {kind: route for route, kind in reversed(old.items()) if kind in wanted and route[:1] == EXTENSIONS}
        for kind, path in wanted.items():
            if kind in kept:
                settings.replace(kept[kind], str(path))
            else:
                settings.append(EXTENSIONS, str(path))
        for route in reversed(old):
            if route not in kept.values():
                settings.remove(route)
        return Extras([self._point_to(data_dir)], ["Restart any Pi that is running, or type /reload."])

    def unwire(self, settings: JsonText, options: InstallOptions) -> Extras:
        for route, kind in reversed(self._entries(settings).items()):
            if kind == Bridge.CREW or not options.crew:
                settings.remove(route)
        return Extras([] if options.crew else [self._point_to(None)])

    def problems(self, settings: JsonText) -> Iterator[Diagnosis]:
        found = self._entries(settings)
        if (count := list(found.values()).count(Bridge.PI)) != 1:
            yield self.fault(f"{self.path} names the bridge {count} times, not once")
        for route, kind in found.items():
            path = self._located(settings.get(route))
            if not path.exists():
                detail = f"{path} has vanished, and Pi skips it without a word"
                yield self.fault(detail)
            elif kind != POINTER and not path.resolve().is_relative_to(shipped("bridges").resolve()):
                yield Diagnosis(self.client, "warning", f"{path} belongs to another installation", self.reinstall)

    def _listed(self, settings: JsonText) -> dict[Route, Any]:
        return {
            (*route, index): entry
            for route in self.containers()
            for index, entry in enumerate(settings.get(route) or ())
        }

    def _sources(self, settings: JsonText) -> list[str]:
        """A package may be listed as an object, with filters."""
        found = [each.get("source") if isinstance(each, dict) else each for each in self._listed(settings).values()]
        return [source for source in found if isinstance(source, str)]

    def _entries(self, settings: JsonText) -> dict[Route, str]:
        """Which of our files each entry names, also those of an earlier installation, or added by `pi install`."""
        return {route: kind for route, entry in self._listed(settings).items() if (kind := self._kind(entry))}

    def _kind(self, entry: Any) -> str | None:
        if not isinstance(entry, str) or entry.startswith(("!", "-")):
            return None
        path = self._located(entry)
        if path.name == POINTER:
            return POINTER
        ours = "foreman" in str(path).lower() or path.is_relative_to(shipped("bridges"))
        return next((kind for ending, kind in _ENDINGS.items() if ours and str(path).endswith(ending)), None)

    def obstacles(self, settings: JsonText) -> Iterator[Diagnosis]:
        yield from super().obstacles(settings)
        # foreman-core's bridge calls the same `foreman hook`, so beside ours it would report everything twice.
        for entry in self._sources(settings):
            if "foreman" in entry.lower() and not self._kind(entry):
                fix = f"If it is foreman-core's bridge, remove it from {self.path}."
                yield Diagnosis(self.client, "warning", f"{entry} may report each event a second time", fix)

    def _located(self, entry: str) -> Path:
        return Path(os.path.normpath(self.folder / os.path.expanduser(entry)))

    def data_dir(self, settings: JsonText) -> str | None:
        found = _POINTS_TO.search(content_of(self.folder / POINTER) or b"")
        return json.loads(found[1]) if found else None

    def _point_to(self, data_dir: str | None) -> Rewrite:
        text = _POINTER_TEXT.format(json.dumps(data_dir)).encode() if data_dir else None
        return Rewrite(self.folder / POINTER, content_of(self.folder / POINTER), text)


class PiProjectWiring(LoaderWiring):
    """Its settings name an extension by its path, which differs from one machine to the next."""

    next_step = "Restart any Pi that is running, and trust the project when it asks."

    @property
    def path(self) -> Path:
        return self.folder / "extensions/foreman.js"

    def diagnose(self, data_dir: str) -> list[Diagnosis] | None:
        problems = super().diagnose(data_dir)
        return None if problems is None else problems + _age(self)

    def text(self, data_dir: str | None) -> str:
        return project_loader(Bridge.PI)


WIRING, PROJECT_WIRING = PiWiring, PiProjectWiring
