from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolResult
from foreman_daemon.judge.loops.memory.repeats import is_echo_of_refusal
from foreman_daemon.judge.loops.patience import FAILING, POLLING, SUCCEEDING, WAITING, WAY_OUT, patience_for
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import runs


def check(view: View) -> Iterator[Said]:
    memory = view.session.loops
    if is_echo_of_refusal(view):
        return
    step = memory.recent[-1]
    repeats = memory.failures if step.failed else sum(memory.echoes[:1]) + 1
    if action := patience_for([step], FAILING if step.failed else SUCCEEDING).action(repeats):
        result = "failed in the same way" if step.failed else "given the same result"
        seen = f"`{step.label}` has {result} {repeats} times, with nothing changed in between."
        yield Objection(seen, action, {"repeats": repeats})


def examples() -> tuple[list[Example], list[Example]]:
    broken = runs("npm run biuld", 'Missing script: "biuld"', 1)
    waiting = runs("sleep 60; gh pr checks", "ci  pending", 8)
    return (
        [Example("The same failure five times", [broken] * 5)],
        [Example("Four tries", [broken] * 4), Example("Waiting for CI", [waiting] * 5)],
    )


RULE = Rule(
    id="repeated-call",
    summary="The same call gives the same result again and again.",
    why=(
        f"Another try will give it too. A failing call is steered at {FAILING.steer} repeats and halted at "
        f"{FAILING.halt}, also with reading in between; any other at {SUCCEEDING.steer} and {SUCCEEDING.halt}. Polling "
        f"gets {POLLING.steer} and {POLLING.halt}, or {WAITING.steer} and {WAITING.halt} if it pauses. "
        "Reading lines of a file that were just read counts as the same call."
    ),
    instead=f"Read the result and change something before you try again. {WAY_OUT}",
    on=(ToolResult,),
    check=check,
    examples=examples,
    rank=310,
)
