"""Deep Agents' wiring."""

from foreman_daemon.core.events import Json
from foreman_daemon.hosts.wiring.hooks import HookWiring


class DeepAgentsWiring(HookWiring):
    fail_closed = {"onError": "deny"}
    shows_status = True
    next_step = "Restart any dcode that is running. It must be 0.1.83 or later."

    def handler(self, event: str, data_dir: str | None) -> Json:
        return super().handler(event, data_dir) | {
            "argv": ["sh" if self.project else "/bin/sh", "-c", self.command(data_dir)]
        }


WIRING = DeepAgentsWiring
