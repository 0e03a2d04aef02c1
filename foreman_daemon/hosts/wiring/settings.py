"""The wiring of a host whose settings are JSON, in which our entries lie among the user's."""

import codecs
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from foreman_daemon.core.errors import ForemanError, Invalid
from foreman_daemon.hosts.wiring.base import Diagnosis, InstallOptions, Wiring
from foreman_daemon.hosts.wiring.files import Rewrite, content_of
from foreman_daemon.hosts.wiring.jsonc import JsonText, Route

NEW_FILE = b"{}\n"


@dataclass(slots=True)
class Extras:
    """What an edit brings with it, besides the new settings."""

    files: list[Rewrite] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # What the user must still do.


class SettingsWiring(Wiring):
    reads_bom: ClassVar[bool] = False
    reads_comments: ClassVar[bool] = False

    def read(self, content: bytes | None) -> JsonText:
        """The settings in `content`, with the parts that we edit checked."""
        try:
            settings = JsonText(content if content and content.strip() else NEW_FILE)
            for route, kind in self.containers().items():
                parent = settings.get(route[:-1])
                if parent and route[-1] in parent and not isinstance(settings.get(route), kind):
                    name = ".".join(map(str, route))
                    raise Invalid(f'"{name}" should be {"an object" if kind is dict else "an array"}')
        except Invalid as error:
            raise Invalid(f"{self.path}: {error}") from None
        return settings

    def diagnose(self, data_dir: str) -> list[Diagnosis] | None:
        content = content_of(self.path)
        if self.project and b"foreman" not in (content or b""):
            return None  # A fault in it is no concern of ours.
        if not self.is_wired(settings := self.read(content)):
            return None
        elsewhere = self.other_data_dir(self.data_dir(settings), data_dir)
        return [*self.obstacles(settings), *self.problems(settings), *elsewhere]

    def obstacles(self, settings: JsonText) -> Iterator[Diagnosis]:
        """What the user has written that undoes sound wiring. It is theirs to change, so `install` only tells them."""
        if settings.has_comments and not self.reads_comments:
            yield self.fault(f"{self.title} ignores all of {self.path}, because it has comments", "Remove them.")
        if settings.text.startswith(codecs.BOM_UTF8) and not self.reads_bom:
            detail = f"{self.title} ignores all of {self.path}, because it starts with a byte order mark"
            yield self.fault(detail, "Save it as UTF-8 without one.")

    def setting(self, path: Path, route: Route) -> object:
        with suppress(ForemanError, OSError):  # The host ignores a file that it cannot read.
            return self.read(content_of(path)).get(route)
        return None

    def switched_off(self, paths: Iterable[Path], route: Route, off: bool) -> Iterator[Diagnosis]:
        """The first of the files that has the setting decides."""
        for path in paths:
            if (value := self.setting(path, route)) is not None:
                if bool(value) is off:
                    name = ".".join(map(str, route))
                    yield self.fault(f"{path} sets {name} to {str(off).lower()}, so no hook runs", "Remove it.")
                return

    @abstractmethod
    def data_dir(self, settings: JsonText) -> str | None:
        """The one that our entries name, if they name one."""

    @abstractmethod
    def containers(self) -> dict[Route, type]:
        """The objects and arrays that hold our entries, outermost first."""

    @abstractmethod
    def is_wired(self, settings: JsonText) -> bool: ...

    @abstractmethod
    def wire(self, settings: JsonText, options: InstallOptions) -> Extras: ...

    @abstractmethod
    def unwire(self, settings: JsonText, options: InstallOptions) -> Extras: ...

    @abstractmethod
    def problems(self, settings: JsonText) -> Iterator[Diagnosis]: ...
