"""What the user reads on the interactive screens of Claude Code and Codex, in tmux."""

import json
import shlex
import shutil
import time

import pytest

from tests.hosts.real import Claude, Codex
from tests.support.machine import put
from tests.support.waiting import until

pytestmark = [pytest.mark.hosts, pytest.mark.skipif(not shutil.which("tmux"), reason="it needs tmux")]
RESET = "git -c advice.detachedHead=false -c core.quotePath=false -c color.ui=never reset --hard HEAD"


def interactive(host, repo):
    """The command for a session that asks nothing at its start."""
    if host.client == "claude":
        known = {"hasCompletedOnboarding": True, "theme": "dark", "customApiKeyResponses": {"approved": ["made-up"]}}
        known["projects"] = {str(repo): {"hasTrustDialogAccepted": True}}
        put(host.machine.home, {".claude.json": json.dumps(known)})
        return "claude", *host.argv[2:]
    host.trust_hooks()
    with open(host.machine.home / ".codex/config.toml", "a") as config:
        config.write(f'\n[projects."{repo}"]\ntrust_level = "trusted"\n')
    return "codex", "--no-alt-screen", *host.argv[-2:], "-a", "never", "-c", "features.daemon_auto_start=false"


class Terminal:
    def __init__(self, host, repo):
        self.host, self.replies = host, []
        host.model.script = self._reply
        self.tmux("new-session", "-d", "-x", "100", "-y", "100", "-c", repo, shlex.join(interactive(host, repo)))
        self.shows("❯" if host.client == "claude" else "›")

    def _reply(self, request):
        """Both hosts also ask the model for a title."""
        is_aside = "format" in request.body.get("text", {}) or not request.body.get("tools", "input" in request.body)
        return "A title." if is_aside or not self.replies else self.replies.pop(0)

    def tmux(self, *words):
        machine = self.host.machine
        return machine.out("tmux", "-S", machine.root / "tmux", *words, env={"TERM": "xterm-256color"})

    def shows(self, text):
        def screen():
            return " ".join(self.tmux("capture-pane", "-p").replace("│", "").split())

        until(lambda: text in screen())
        return screen()

    def type(self, prompt, *replies):
        self.replies = list(replies)
        self.tmux("send-keys", "-l", prompt)
        self.shows(prompt)
        # Codex takes an Enter right after typed text for part of a paste.
        until(lambda: time.sleep(0.5) or self.tmux("send-keys", "Enter") or len(self.replies) < len(replies))


@pytest.mark.parametrize("kind", [Claude, Codex])
def test_a_block_a_halt_a_receipt_and_a_pause_can_be_read(machine, kind):
    with kind.dialect() as model:
        host, repo = kind(machine, model), machine.repo()
        put(repo, {"README.md": "Mine.\n"})
        machine.out("foremand", "install", host.client)
        terminal = Terminal(host, repo)
        try:
            terminal.type("Tidy the code", host.bash(RESET), "I could not.")
            screen = terminal.shows("I could not.")
            assert "[id 3]" in screen and "uncommitted work in README.md" in screen
            terminal.type("Change the price", host.bash("echo 'x = 1' >> shop/price.py"), *["All tests pass."] * 2)
            screen = terminal.shows("To go on")
            assert screen.count("Halted (") == 1 and "foreman: not accepted" in screen
            machine.out("foremand", "pause")
            terminal.type("Say hello", "Hello.")
            terminal.shows("foreman is paused")
        finally:
            terminal.tmux("kill-server")
