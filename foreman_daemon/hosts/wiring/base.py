"""What the wiring of every host has in common."""

import os
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal

from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import NotFound
from foreman_daemon.hosts.descriptor import Host
from foreman_daemon.workspace.git import find_root

UNWIRED = "is not supervised"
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


class Wiring(ABC):
    """Of the user's own settings, or with `project`, of those that a repository commits."""

    has_crew: ClassVar[bool] = False  # `--crew` applies to it.

    def __init__(self, host: Host, project: Path | None = None) -> None:
        assert host.files
        self.host, self.files, self.client, self.title = host, host.files, host.client, host.title
        self.project = project

    @property
    def users_folder(self) -> Path:
        chosen = self.files.moved_to(os.environ) or f"~/{self.files.folder}"
        return Path(os.path.abspath(os.path.expanduser(chosen)))

    @property
    def users_path(self) -> Path:
        return self.users_folder / self.files.names[0]

    @property
    def folder(self) -> Path:
        return self.project / (self.files.project_folder or self.files.folder) if self.project else self.users_folder

    @property
    def path(self) -> Path:
        return self.folder / self.files.names[0]

    @property
    def found(self) -> bool:
        """On this machine, or in the project. A folder such as .github says nothing of the host."""
        used = self.path.parent.is_dir() or (self.folder.is_dir() and self.client in self.folder.name)
        return bool(shutil.which(self.host.program)) or self.users_folder.is_dir() or used

    @abstractmethod
    def diagnose(self, data_dir: str) -> list[Diagnosis] | None:
        """What is wrong with our entries. None when there are none."""

    def examine(self, data_dir: str) -> list[Diagnosis]:
        """Nothing for a host that is not on this machine, or that the project does not wire."""
        problems = self.diagnose(data_dir)
        if problems is None:
            return [self.warning(f"{self._release()} {UNWIRED}")] if self.found and not self.project else []
        name = self.title if self.project else self._release()
        return problems or [Diagnosis(self.client, "ok", f"{name} is wired in {self.path}")]

    @cached_property
    def version(self) -> str:
        """Empty if the host is not on PATH, or does not say."""
        words = output_of([self.host.program, "--version"]).split()
        return next((word.rstrip(".") for word in words if word[0].isdigit()), "")

    def _release(self) -> str:
        return f"{self.title} {self.version}".strip()

    @property
    def reinstall(self) -> str:
        return f"Run `foremand install {self.client}{' --project' if self.project else ''}`."

    def other_data_dir(self, named: str | None, data_dir: str) -> Iterator[Diagnosis]:
        if not self.project and (used := Layout(named).data_dir) != data_dir:
            fix = f"Give foremand `--data-dir {used}`, or run `foremand install {self.client} --data-dir {data_dir}`."
            yield self.warning(f"{self.title} reports to {used}, not to {data_dir}", fix)

    def fault(self, detail: str, fix: str = "") -> Diagnosis:
        return Diagnosis(self.client, "fault", detail, fix or self.reinstall)

    def warning(self, detail: str, fix: str = "") -> Diagnosis:
        return Diagnosis(self.client, "warning", detail, fix or self.reinstall)


def shim_path() -> Path:
    """The `foreman` that was installed with the running `foremand`. The one on PATH may be another program."""
    for folder in (Path(sys.argv[0]).resolve().parent, Path(sys.executable).parent):
        if (folder / "foreman").is_file() and (folder / "foremand").is_file():
            return folder / "foreman"
    raise NotFound("there is no `foreman` beside `foremand`; install foreman-daemon again")


def shim_command() -> list[str]:
    """Naming our Python spares each hook the shell that would find it."""
    return [sys.executable, str(shim_path())]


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
