"""The wiring of each host that `install` knows."""

from foreman_daemon.core.errors import NotFound
from foreman_daemon.hosts.registry import HOSTS
from foreman_daemon.hosts.wiring.base import Wiring

WIRINGS = {client: host.wiring for client, host in HOSTS.items() if host.wiring}


def wiring_for(name: str) -> Wiring:
    if wiring := WIRINGS.get(name.lower()):
        return wiring
    for host in HOSTS.values():
        if name.lower() in (host.client, host.client.rpartition("-")[2]):
            raise NotFound(f"{host.title} has no settings to change; {host.setup}")
    raise NotFound(f"unknown host {name[:40]!r}; expected one of {', '.join(WIRINGS)}")
