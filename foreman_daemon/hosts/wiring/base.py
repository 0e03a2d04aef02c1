"""What the wiring of every host has in common."""

import codecs
import os
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import Invalid, NotFound
from foreman_daemon.hosts.descriptor import Host
from foreman_daemon.hosts.wiring.files import Rewrite, content_of
from foreman_daemon.hosts.wiring.jsonc import JsonText, Route
from foreman_daemon.workspace.git import find_root

NEW_FILE = b"{}\n"
PATIENCE = 60  # Seconds for another program's answer.


@dataclass(frozen=True, slots=True)
class Diagnosis:
    name: str
    status: Literal["ok", "warning", "fault"]
    detail: str
    fix: str = ""


@dataclass(frozen=True, slots=True)
class InstallOptions:
    data_dir: str | None = None  # None unless the user named one: then an entry keeps the one that it has.
    crew: bool = False


@dataclass(slots=True)
class Extras:
    """What an edit brings with it, besides the new settings."""

    files: list[Rewrite] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # What the user must still do.


class Wiring(ABC):
    reads_bom: ClassVar[bool] = False
    has_crew: ClassVar[bool] = False  # `--crew` applies to it.

    def __init__(self, host: Host) -> None:
        assert host.files
        self.host, self.files, self.client, self.title = host, host.files, host.client, host.title

    @property
    def folder(self) -> Path:
        chosen = os.environ.get(self.files.variable) or f"~/{self.files.folder}"
        return Path(os.path.abspath(os.path.expanduser(chosen)))

    @property
    def path(self) -> Path:
        return self.folder / self.files.names[0]

    @property
    def found(self) -> bool:
        return bool(shutil.which(self.host.program)) or self.folder.is_dir()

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

    def examine(self, data_dir: str) -> list[Diagnosis]:
        """Nothing for a host that is not on this machine."""
        settings = self.read(content_of(self.path))
        if self.is_wired(settings):
            problems = [*self.obstacles(settings), *self.problems(settings), *self._other_data_dir(settings, data_dir)]
            return problems or [Diagnosis(self.client, "ok", f"{self._release()} is wired in {self.path}")]
        unwired = Diagnosis(self.client, "warning", f"{self._release()} is not supervised", self.reinstall)
        return [unwired] if self.found else []

    def _release(self) -> str:
        words = output_of([self.host.program, "--version"]).split()
        return " ".join([self.title, *[word for word in words if word[0].isdigit()][:1]])

    @property
    def reinstall(self) -> str:
        return f"Run `foremand install {self.client}`."

    def _other_data_dir(self, settings: JsonText, data_dir: str) -> Iterator[Diagnosis]:
        if (used := Layout(self.data_dir(settings)).data_dir) != data_dir:
            fix = f"Give foremand `--data-dir {used}`, or run `foremand install {self.client} --data-dir {data_dir}`."
            yield Diagnosis(self.client, "warning", f"{self.title} reports to {used}, not to {data_dir}", fix)

    def obstacles(self, settings: JsonText) -> Iterator[Diagnosis]:
        """What the user has written that undoes sound wiring. It is theirs to change, so `install` only tells them."""
        if settings.has_comments:
            yield self.fault(f"{self.title} ignores all of {self.path}, because it has comments", "Remove them.")
        if settings.text.startswith(codecs.BOM_UTF8) and not self.reads_bom:
            detail = f"{self.title} ignores all of {self.path}, because it starts with a byte order mark"
            yield self.fault(detail, "Save it as UTF-8 without one.")

    def fault(self, detail: str, fix: str = "") -> Diagnosis:
        return Diagnosis(self.client, "fault", detail, fix or self.reinstall)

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


def shim_path() -> Path:
    """The `foreman` that was installed with the running `foremand`. The one on PATH may be another program."""
    for folder in (Path(sys.argv[0]).resolve().parent, Path(sys.executable).parent):
        if (folder / "foreman").is_file() and (folder / "foremand").is_file():
            return folder / "foreman"
    raise NotFound("there is no `foreman` beside `foremand`; install foreman-daemon again")


def shim_command() -> list[str]:
    """pip does not quote the interpreter in a script's first line, so under a path with a space we name it."""
    return [sys.executable, str(shim_path())] if " " in sys.executable else [str(shim_path())]


def projects_here() -> list[Path]:
    """The current folder, and the top of its repository."""
    return list(dict.fromkeys([Path.cwd(), Path(find_root(str(Path.cwd())) or Path.cwd())]))


def unusual(data_dir: str | None) -> str | None:
    """`data_dir`, unless it is the default, which needs no mention."""
    return None if data_dir == Layout("~/.foreman").data_dir else data_dir


def output_of(argv: Sequence[str]) -> str:
    """Empty when the program is missing or hangs."""
    try:
        done = subprocess.run(argv, input="", capture_output=True, text=True, errors="replace", timeout=PATIENCE)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout
