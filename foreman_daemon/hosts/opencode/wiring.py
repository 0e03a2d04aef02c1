"""OpenCode's wiring: a plugin of a few lines, which loads the bridge."""

import json
import os
import re
from collections.abc import Iterator

from foreman_daemon.hosts.bridges import Bridge, bridge_path
from foreman_daemon.hosts.wiring.base import Diagnosis
from foreman_daemon.hosts.wiring.loaders import LoaderWiring, project_loader

_USERS = """\
// Written by `foremand install opencode`. `foremand uninstall opencode` removes it.
const bridge = {bridge};
const options = {options};
export default async (host) => {{
  const loaded = await import(bridge).catch(() => undefined);
  if (loaded) return loaded.createForemanOpenCode(options)(host);
  const message = "foreman-daemon is not where it was, so nothing is supervised. Run: foremand install opencode";
  const warn = () => host.client.tui.showToast({{ body: {{ message, variant: "warning" }} }}).catch(() => {{}});
  return {{ "chat.message": async () => void warn() }};
}};
"""
_OPTIONS = re.compile(r'^const options = \{"dataDir": (".*")\};\r?$', re.MULTILINE)
_BRIDGE = re.compile(r'^const bridge = (".*");\r?$', re.MULTILINE)


class OpenCodeWiring(LoaderWiring):
    next_step = "Restart any OpenCode that is running."

    def text(self, data_dir: str | None) -> str:
        if self.project:
            return project_loader(Bridge.OPENCODE)
        options = json.dumps({"dataDir": data_dir} if data_dir else {})
        return _USERS.format(bridge=json.dumps(str(bridge_path(Bridge.OPENCODE))), options=options)

    def data_dir_in(self, text: str) -> str | None:
        return self.string_in(_OPTIONS, text)

    def problems(self, text: str) -> Iterator[Diagnosis]:
        if (bridge := self.string_in(_BRIDGE, text)) and not os.path.exists(bridge):
            yield self.fault(f"{bridge} has vanished, so OpenCode runs unsupervised")
        if os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            yield self.fault("OPENCODE_PURE keeps OpenCode from loading any plugin", "Unset it.")


WIRING = OpenCodeWiring
