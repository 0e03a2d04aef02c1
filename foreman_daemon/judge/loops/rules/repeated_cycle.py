from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolResult
from foreman_daemon.judge.loops.memory.repeats import is_echo_of_refusal
from foreman_daemon.judge.loops.patience import CYCLE, WAY_OUT, patience_for
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import runs


def check(view: View) -> Iterator[Said]:
    memory = view.session.loops
    spans = {length: echoes + length for length, echoes in enumerate(memory.echoes, 1) if echoes >= length}
    # A cycle of two is also one of four; the shortest that explains the most steps is the one to name.
    length = max(spans, key=spans.__getitem__, default=1)
    if length == 1 or spans[length] % length or is_echo_of_refusal(view):
        return
    steps, rounds = memory.recent[-length:], spans[length] // length
    if action := patience_for(steps, CYCLE).action(rounds):
        calls = ", ".join(f"`{step.label}`" for step in steps)
        yield Objection(
            f"The calls {calls} have gone round {rounds} times with the same results.", action, {"rounds": rounds}
        )


def examples() -> tuple[list[Example], list[Example]]:
    install = runs("pip install yaml", "No matching distribution found for yaml", 1)
    start = runs("python app.py", "No module named 'yaml'", 1)
    progress = [(*install, *runs("python app.py", f"No module named '{name}'", 1)) for name in "abcd"]
    return [Example("Two calls in turn", [(*install, *start)] * 4)], [Example("A new result each round", progress)]


RULE = Rule(
    id="repeated-cycle",
    summary="A cycle of two to six calls repeats with the same results.",
    why=f"Each round ends where it began. It is steered at {CYCLE.steer} rounds and halted at {CYCLE.halt}.",
    instead=f"Try another approach. {WAY_OUT}",
    on=(ToolResult,),
    check=check,
    examples=examples,
    rank=330,
)
