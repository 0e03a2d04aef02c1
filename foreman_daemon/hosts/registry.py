"""The adapter of each `--client`."""

from foreman_daemon.core.errors import NotFound
from foreman_daemon.hosts.claude import CLAUDE
from foreman_daemon.hosts.codex import CODEX
from foreman_daemon.hosts.deepagents import DEEP_AGENTS
from foreman_daemon.hosts.pi import PiHost
from foreman_daemon.hosts.pi_durable import DurableHost
from foreman_daemon.hosts.wire import Host

HOSTS: dict[str, Host] = {
    "pi": PiHost(),
    "pi-durable": DurableHost(),
    **{host.client: host for host in (CODEX, CLAUDE, DEEP_AGENTS)},
}


def host_for(client: str) -> Host:
    try:
        return HOSTS[client.lower()]
    except KeyError:
        raise NotFound(f"unknown client {client[:40]!r}; expected one of {', '.join(HOSTS)}") from None
