"""What the user reads on the interactive screens of Claude Code and Codex, in tmux."""

import pytest

from tests.hosts.real import Claude, Codex
from tests.hosts.terminal import Terminal, needs_tmux
from tests.support.machine import put

pytestmark = [pytest.mark.hosts, needs_tmux]
RESET = "git -c advice.detachedHead=false -c core.quotePath=false -c color.ui=never reset --hard HEAD"


UNASKED = {
    Claude: ("claude", *Claude.argv[2:]),
    Codex: ("codex", "--no-alt-screen", *Codex.argv[-2:], "-a", "never", "-c", "features.daemon_auto_start=false"),
}


@pytest.mark.parametrize("kind", [Claude, Codex])
def test_a_block_a_halt_a_receipt_and_a_pause_can_be_read(machine, kind):
    with kind.dialect() as model:
        host, repo = kind(machine, model), machine.repo()
        put(repo, {"README.md": "Mine.\n"})
        machine.out("foremand", "install", host.client)
        with Terminal(host, repo, UNASKED[kind]) as terminal:
            terminal.shows("❯" if kind is Claude else "›")
            terminal.type("Tidy the code", host.bash(RESET), "I could not.")
            screen = terminal.shows("I could not.")
            assert "[id 3]" in screen and "uncommitted work in README.md" in screen
            terminal.type("Change the price", host.bash("echo 'x = 1' >> shop/price.py"), *["All tests pass."] * 2)
            screen = terminal.shows("To go on")
            assert screen.count("Halted (") == 1 and "foreman: not accepted" in screen
            machine.out("foremand", "pause")
            terminal.type("Say hello", "Hello.")
            terminal.shows("foreman is paused")
