"""The wiring of each host that `install` knows."""

from foreman_daemon.core.errors import NotFound
from foreman_daemon.hosts.wiring.base import Wiring
from foreman_daemon.hosts.wiring.claude import ClaudeWiring
from foreman_daemon.hosts.wiring.codex import CodexWiring
from foreman_daemon.hosts.wiring.deepagents import DeepAgentsWiring
from foreman_daemon.hosts.wiring.pi import PiWiring

WIRINGS: dict[str, Wiring] = {
    wiring.client: wiring for wiring in (PiWiring(), CodexWiring(), ClaudeWiring(), DeepAgentsWiring())
}


def wiring_for(name: str) -> Wiring:
    if name.lower() in ("durable", "pi-durable"):
        raise NotFound(
            "Pi Durable has no settings to change; import the file that `foremand bridge-path durable` names"
        )
    try:
        return WIRINGS[name.lower()]
    except KeyError:
        raise NotFound(f"unknown host {name[:40]!r}; expected one of {', '.join(WIRINGS)}") from None
