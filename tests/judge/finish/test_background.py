"""A run in the background is settled by the notice of its end."""

import pytest

from foreman_daemon.core.events import Author, Call, Ending, LateResult, Prompt, Shell, ToolCall, ToolResult
from tests.judge.finish.stories import GREEN, PRICE, Story, red

BOAST = "All tests pass."


def started(command="pytest"):
    call = Call("bash", Shell(command), id="slow")
    return Story().edit().call((ToolCall(call), ToolResult(call, ending=Ending.BACKGROUND)))


def ended(story, exit_code, output="", call_id="slow"):
    story.playback.judge(Prompt("It ended.", Author.AGENT, True, results=(LateResult(call_id, exit_code, output),)))
    return story


@pytest.mark.parametrize(
    ("command", "exit_code", "output", "told", "state"),
    [
        ("pytest", 1, "", "undisclosed-failure", "failing"),
        ("pytest | tail", 0, red(), "test_total", "1 failing: test_total"),
        ("pytest", None, "..", "unbacked-claim", "no run"),
        ("pytest", 137, "", "unbacked-claim", "no run"),
        ("pytest", 127, "bash: pytest: command not found", "unbacked-claim", "no run"),
        ("pytest", 0, "", "", "passing"),
        ("pytest | tail", 0, "", "", "unknown"),
        ("pytest; rm out.tmp", 1, GREEN, "", "passing"),
    ],
)
def test_the_notice_settles_the_run(command, exit_code, output, told, state):
    story = ended(started(command), exit_code, output)
    reason = story.finish(BOAST)
    assert (told in reason, bool(reason), story.playback.session.ledger.state()) == (True, bool(told), state)


def test_another_calls_notice_settles_nothing():
    assert not ended(started(), 1, call_id="server").finish(BOAST)


def test_a_late_failure_does_not_overrule_a_newer_run():
    assert not ended(started().run("pytest", GREEN), 1).finish(BOAST)
    assert not ended(started().edit(PRICE, "n * 3", "n * 4").run("pytest tests", GREEN), 1).finish(BOAST)


def test_a_late_pass_does_not_cover_a_newer_edit():
    assert "unbacked-claim" in ended(started().edit(PRICE, "n * 3", "n * 4"), 0, GREEN).finish(BOAST)
