"""What the rest of the program knows of a host. It is the `HOST` in the `__init__.py` of the host's folder."""

import importlib
import importlib.util
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType
from typing import Protocol, cast

from foreman_daemon.core.events import Envelope, Json
from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.hosts.lineage import Lineage

PROJECT_VARIABLE = "FOREMAN_PROJECT_HOOK"  # Set by the hooks that a repository commits.


class Adapter(Protocol):
    def parse(self, document: Json, variables: Mapping[str, str]) -> Envelope | None:
        """None for an event that needs no supervision. Raises `Invalid`."""

    def render(self, document: Json, envelope: Envelope, verdict: Verdict) -> Json: ...


@dataclass(frozen=True)
class Host:
    """Its adapter, wiring and transcripts are modules of its folder."""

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

    def _module(self, part: str) -> str:
        return f"{__package__}.{self.client.replace('-', '_')}.{part}"

    def part(self, part: str) -> ModuleType | None:
        """Its `wiring` or `transcript`, if it has one."""
        name = self._module(part)
        return importlib.import_module(name) if importlib.util.find_spec(name) else None
