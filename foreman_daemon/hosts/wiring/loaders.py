"""The wiring of a host that runs every script in a folder: one of ours there loads the bridge."""

import json
import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from foreman_daemon.core.errors import Conflict
from foreman_daemon.hosts.bridges import Bridge
from foreman_daemon.hosts.wire import json_in
from foreman_daemon.hosts.wiring.base import Diagnosis, InstallOptions, Wiring, unusual
from foreman_daemon.hosts.wiring.files import content_of

_MARK = "Written by `foremand install"
_PROJECTS = """\
// Written by `foremand install --project`. It does nothing for someone who has not installed foreman-daemon.
import {{ spawnSync }} from "node:child_process";

export default async (host) => {{
  const found = spawnSync("foremand", ["bridge-path", {name}], {{ encoding: "utf8", timeout: 60000 }});
  return found.status === 0 ? (await import(found.stdout.trim())).default(host) : {{}};
}};
"""


def project_loader(bridge: Bridge) -> str:
    """It asks `foremand`, because other programs are named `foreman` too."""
    return _PROJECTS.format(name=json.dumps(bridge.value))


class LoaderWiring(Wiring):
    next_step: ClassVar[str]

    @abstractmethod
    def text(self, data_dir: str | None) -> str: ...

    def data_dir_in(self, text: str) -> str | None:
        return None

    def problems(self, text: str) -> Iterator[Diagnosis]:
        yield from ()

    def holds_ours(self, content: bytes | None) -> bool:
        return _MARK in _decoded(content)

    def wanted(self, content: bytes | None, options: InstallOptions) -> bytes:
        """What `install` leaves in the file. Git may have changed its line ends."""
        if _decoded(content).strip() and not self.holds_ours(content):
            raise Conflict(f"{self.path} was not written by foremand; rename it, and run the command again")
        text = self.text(unusual(options.data_dir or self.data_dir_in(_decoded(content))))
        return content if content and _decoded(content) == text else text.encode()

    def diagnose(self, data_dir: str) -> list[Diagnosis] | None:
        if not self.holds_ours(content := content_of(self.path)):
            return None
        problems = list(self.problems(_decoded(content)))
        if not problems and self.wanted(content, InstallOptions()) != content:
            problems.append(self.warning(f"{self.path} has been changed, or belongs to another installation"))
        return [*problems, *self.other_data_dir(self.data_dir_in(_decoded(content)), data_dir)]

    @staticmethod
    def string_in(pattern: re.Pattern[str], text: str) -> str | None:
        return json_in(found[1]) if (found := pattern.search(text)) else None


def _decoded(content: bytes | None) -> str:
    return (content or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
