"""The wiring of each host that `install` knows."""

import os
from collections.abc import Mapping
from pathlib import Path

from foreman_daemon.core.errors import NotFound
from foreman_daemon.hosts.registry import HOSTS
from foreman_daemon.hosts.wiring.base import Wiring
from foreman_daemon.workspace.git import find_root

_MODULES = {client: module for client, host in HOSTS.items() if (module := host.part("wiring"))}
WIRINGS: dict[str, Wiring] = {client: module.WIRING(HOSTS[client]) for client, module in _MODULES.items()}


def project_wirings() -> dict[str, Wiring]:
    """Those of the repository that we are in."""
    root = find_root(os.path.realpath("."))
    if root is None:
        raise NotFound("--project needs a git repository, and this folder is in none")
    kinds = {client: getattr(module, "PROJECT_WIRING", module.WIRING) for client, module in _MODULES.items()}
    wirings = {client: kind(HOSTS[client], Path(root)) for client, kind in kinds.items()}
    if any(wiring.path == wiring.users_path for wiring in wirings.values()):
        raise NotFound(f"{root} holds your own settings, so it has none for a project; leave out --project")
    return wirings


def wiring_for(name: str, wirings: Mapping[str, Wiring]) -> Wiring:
    if wiring := wirings.get(name.lower()):
        return wiring
    for host in HOSTS.values():
        if name.lower() in (host.client, host.client.rpartition("-")[2]):
            raise NotFound(f"{host.title} has no settings to change; {host.setup}")
    raise NotFound(f"unknown host {name[:40]!r}; expected one of {', '.join(WIRINGS)}")
