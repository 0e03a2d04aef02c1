"""What the rest of the program knows of a host. It is the `HOST` in the `__init__.py` of the host's folder."""

import importlib
import importlib.util
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, Protocol, cast

from foreman_daemon.core.events import Envelope, Json
from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.hosts.lineage import Lineage

if TYPE_CHECKING:
    from pathlib import Path

    from foreman_daemon.core.verdict import Verdict
    from foreman_daemon.hosts.transcripts.formats import TranscriptFormat
    from foreman_daemon.hosts.wiring.base import Wiring

PROJECT_VARIABLE = "FOREMAN_PROJECT_HOOK"  # Set by the hooks that a repository commits.


class Adapter(Protocol):
    def parse(self, document: Json, variables: Mapping[str, str]) -> Envelope | None:
        """None for an event that needs no supervision. Raises `Invalid`."""

    def render(self, document: Json, envelope: Envelope, verdict: "Verdict") -> Json: ...


@dataclass(frozen=True)
class Host:
    """Its three parts are modules of its folder. Each is imported when first used, so the daemon loads no wiring."""

    client: str  # Its name in `--client` and `install`. The folder has that name, with `_` for `-`.
    title: str
    program: str = ""
    files: HostFiles | None = None
    lineage: Lineage = field(default_factory=Lineage)
    setup: str = ""  # What to do in place of `install`, for a host that has no wiring.
    borrows: tuple[str, str] | None = None  # A client whose hooks it runs too, and a key that only its own events have.
    reads_at: tuple[str, ...] = ()  # The events for which its adapter reads a transcript, and may wait for it.

    @cached_property
    def adapter(self) -> Adapter:
        return cast(Adapter, importlib.import_module(self._module("adapter")).ADAPTER)

    @cached_property
    def wiring(self) -> "Wiring | None":
        return module.WIRING(self) if (module := self._optional("wiring")) else None

    def wiring_in(self, project: "Path") -> "Wiring | None":
        """For the settings that a repository commits."""
        module = self._optional("wiring")
        return getattr(module, "PROJECT_WIRING", module.WIRING)(self, project) if module else None

    @cached_property
    def transcript(self) -> "TranscriptFormat | None":
        return cast("TranscriptFormat | None", self._optional("transcript"))

    def _module(self, part: str) -> str:
        return f"{__package__}.{self.client.replace('-', '_')}.{part}"

    def _optional(self, part: str) -> ModuleType | None:
        name = self._module(part)
        return importlib.import_module(name) if importlib.util.find_spec(name) else None
