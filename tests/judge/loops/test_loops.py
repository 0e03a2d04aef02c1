import pytest

from foreman_daemon.core.events import Call, Ending, Look, Other, Prompt, ToolCall, ToolResult
from foreman_daemon.core.verdict import Action
from foreman_daemon.judge.playback import Playback
from foreman_daemon.judge.story import edits, runs, tries, writes


def spoken(round_of, rounds, seconds=1):
    """{round: (rule, action)} up to the first halt."""
    playback, said = Playback(), {}
    for number in range(1, rounds + 1):
        for event in round_of(number):
            verdict, _ = playback.judge(event, at=playback.now + seconds)
            if verdict.action is not Action.ALLOW:
                said.setdefault(number, (verdict.rule, verdict.action))
            if verdict.action is Action.HALT:
                return said | {number: (verdict.rule, verdict.action)}
    return said


def tool(name, output):
    call = Call(name, Other(), {"id": "job"})
    return ToolCall(call), ToolResult(call, output)


@pytest.mark.parametrize(
    ("round_of", "rule", "rounds"),
    [
        (lambda n: runs("make dist", "No rule", 2), "repeated-call", (5, 8, 12)),
        (lambda n: runs("cat a.py", "x = 1"), "repeated-call", (6, 13, 20)),
        (lambda n: runs("pytest | tail", f"FAILED t.py::a\n1 failed in 0.{n}s"), "repeated-call", (5, 8, 12)),
        (lambda n: [*runs("./go", "boom", 1), *runs(f"cat f{n}", "text")], "repeated-call", (5, 8, 12)),
        (lambda n: runs("curl localhost", "refused", 7), "repeated-call", (5, 8, 12)),
        (lambda n: tool("BashOutput", "running"), "repeated-call", (25, 52, 80)),
        (lambda n: tool("mcp__browser__press_key", "Pressed"), "repeated-call", (25, 52, 80)),
        (lambda n: runs("agent-browser scroll down", "Done"), "repeated-call", (25, 52, 80)),
        (lambda n: tool("mcp__wordpress__get_post", "Hello"), "repeated-call", (6, 13, 20)),
        (lambda n: runs("kubectl get pods", "Pending"), "repeated-call", (25, 52, 80)),
        (lambda n: runs("sleep 5; curl localhost", "refused", 7), "repeated-call", (60, 150, 240)),
        (lambda n: [*runs("./a", "1", 1), *runs("./b", "2"), *runs("./c", "3")], "repeated-cycle", (4, 7, 10)),
        (
            lambda n: [*edits("f", "a", "b"), *runs("./t", str(n), 1), *edits("f", "b", "a")],
            "reverted-edit",
            (4, 7, 10),
        ),
        (lambda n: [*writes("f", "a"), *writes("f", f"try {n}")], "reverted-edit", (4, 7, 10)),
    ],
)
def test_a_loop_is_steered_twice_and_then_halted(round_of, rule, rounds):
    actions = (Action.STEER, Action.STEER, Action.HALT)
    assert spoken(round_of, 300) == {number: (rule, action) for number, action in zip(rounds, actions, strict=True)}


@pytest.mark.parametrize(
    "round_of",
    [
        lambda n: [*edits("f", f"v{n}", f"v{n + 1}"), *runs("./check", "still wrong", 1)],
        lambda n: runs("tail -1 build.log", f"step {n} of 90"),
        lambda n: [*edits("f", "TODO", "done"), *edits("f", f"x{n}", "y")],
        lambda n: [*runs("sleep 20"), *runs("cat status", "running")],
        lambda n: [*runs("git status", "clean"), *runs(f"cat f{n}", "text")],
        lambda n: [Prompt("Is it up yet?"), *runs("./ping", "down", 1)],
    ],
)
def test_progress_and_waiting_are_no_loop(round_of):
    assert spoken(round_of, 40) == {}


def test_a_slow_pace_is_waiting():
    assert spoken(lambda n: runs("cat status", "running"), 40, seconds=45) == {}


@pytest.mark.parametrize("echoed", [False, True])
def test_a_refused_call_halts_at_the_eighth_try(echoed):
    call = tries("foremand stop")
    echo = [ToolResult(call.call, "blocked", failed=True, ending=Ending.NEVER_RAN)] * echoed
    said = spoken(lambda n: [call, *echo, *runs(f"cat f{n}")], 30)
    assert [action for _, action in said.values()] == [Action.BLOCK] * 7 + [Action.HALT]


def test_the_memory_stays_small():
    playback = Playback()
    for number in range(500):
        for event in writes(f"file{number}.py", "x"):
            playback.judge(event)
    assert len(playback.session.loops.model_dump_json()) < 2500


def test_parts_of_one_file_are_a_loop_once_they_show_nothing_new():
    def read(start):
        call = Call("read", Look("notes.md"), {"offset": start})
        return ToolCall(call), ToolResult(call, "".join(f"Line {at}\n" for at in range(start, start + 30)))

    assert spoken(lambda n: read(10 * n), 40) == {}
    assert list(spoken(lambda n: read({2: 0, 3: 30}.get(n, n)), 40)) == [8, 15, 22]
