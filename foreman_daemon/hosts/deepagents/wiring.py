"""Deep Agents' wiring."""

from foreman_daemon.core.events import Json
from foreman_daemon.hosts.wiring.hooks import HookWiring


class DeepAgentsWiring(HookWiring):
    fail_closed = {"onError": "deny"}
    next_step = "Restart any dcode that is running. It must be 0.1.83 or later."

    def handler(self, event: str, argv: list[str]) -> Json:
        return super().handler(event, argv) | {"argv": ["/bin/sh", "-c", self.command(argv)]}


WIRING = DeepAgentsWiring
