"""The real hosts, while they ask for a permission and when their model fails."""

import time

import pytest

from tests.hosts.real import Claude, Codex, Copilot, DeepAgents, Gemini, OpenCode
from tests.hosts.terminal import Terminal, needs_tmux
from tests.support.alerts import alerted
from tests.support.model import Hold, Outage, call
from tests.support.waiting import until

pytestmark = pytest.mark.hosts
ASKING = {
    Claude: "claude --permission-mode default Go",
    Codex: "codex --no-alt-screen -s read-only -a on-request -c features.daemon_auto_start=false Go",
    Copilot: "copilot --disable-builtin-mcps -i Go",
    DeepAgents: "dcode --model openai:model --no-mcp --no-interpreter -m Go",
    Gemini: "gemini --model gemini-2.5-flash -i Go",
    OpenCode: "opencode --prompt Go",
}
ESCALATED = '{cmd: "touch made", sandbox_permissions: "require_escalated", justification: "To write."}'


def phases(api):
    return [each["phase"] for each in api.get("/v1/sessions")["sessions"]]


@needs_tmux
@pytest.mark.parametrize("kind", ASKING)
def test_a_permission_is_waited_for_and_left_to_the_user(machine, start, kind):
    host, repo, alerts, api = start(kind), machine.repo(), alerted(machine), machine.api()
    if kind is OpenCode:
        machine.env["OPENCODE_CONFIG_CONTENT"] = machine.env["OPENCODE_CONFIG_CONTENT"].replace('"allow"', '"ask"')
    touch = call("exec", input=f"await tools.exec_command({ESCALATED})") if kind is Codex else host.bash("touch made")
    with Terminal(host, repo, ASKING[kind].split(), touch, hold := Hold("Made.")) as terminal:
        until(alerts, 120)
        assert phases(api) == ["waiting"] and not (repo / "made").exists()
        until(lambda: terminal.tmux("send-keys", "Enter") or time.sleep(1) or (repo / "made").exists())
        hold.wait()
        until(lambda: phases(api) == ["working"])
        hold.release()
    assert (alerts()[0]["kind"], alerts()[0]["client"]) == ("waiting", host.client)
    assert [each["kind"] for each in alerts()].count("waiting") == 1


@pytest.mark.parametrize("kind", [Claude, OpenCode])
def test_a_turn_that_dies_is_shown_and_alerts(machine, start, kind):
    host, alerts, api = start(kind), alerted(machine), machine.api()
    for _ in range(3):  # A headless host exits at once, and on a busy machine its last hook can be lost.
        host.run(machine.repo(), "Go.", *[Outage()] * 100)  # Claude Code tries again many times.
        if "error" in phases(api):
            break
    [alert] = until(alerts)
    assert phases(api).count("error") == 1
    assert machine.status()["sessions"][0]["phase"] == alert["kind"] == "error"
    assert "A scripted outage." in alert["text"]
