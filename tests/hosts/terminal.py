"""A host's interactive screen, in tmux."""

import json
import shlex
import shutil
import time

import pytest

from tests.support.machine import put
from tests.support.waiting import until

needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="it needs tmux")


def settle_in(host, repo):
    """So that a session asks nothing at its start."""
    home = host.machine.home
    if host.client == "claude":
        known = {"hasCompletedOnboarding": True, "theme": "dark", "customApiKeyResponses": {"approved": ["made-up"]}}
        known["projects"] = {str(repo): {"hasTrustDialogAccepted": True}}
        put(home, {".claude.json": json.dumps(known)})
    elif host.client == "codex":
        host.trust(repo)
    elif host.client == "copilot":
        del host.machine.env["COPILOT_ALLOW_ALL"]
        put(home, {".copilot/config.json": json.dumps({"trustedFolders": [str(repo)]})})
    host.machine.env["DEEPAGENTS_CODE_ONBOARDING"] = "0"


class Terminal:
    def __init__(self, host, repo, argv, *replies):
        self.host, self.replies = host, list(replies)
        host.model.script = self._reply
        settle_in(host, repo)
        self.tmux("new-session", "-d", "-x", "100", "-y", "100", "-c", repo, shlex.join(argv))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tmux("kill-server")

    def _reply(self, request):
        """Hosts also ask the model for a title."""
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
