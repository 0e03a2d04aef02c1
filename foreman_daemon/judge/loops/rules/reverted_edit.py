from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Edit, ToolResult
from foreman_daemon.judge.loops.memory.repeats import is_echo_of_refusal
from foreman_daemon.judge.loops.patience import CYCLE, WAY_OUT
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import edits


def check(view: View) -> Iterator[Said]:
    memory = view.session.loops
    if not (view.call and isinstance(view.call.operation, Edit)) or is_echo_of_refusal(view):
        return
    if action := CYCLE.action(memory.returns):
        seen = f"`{memory.recent[-1].label}` has made the same change {memory.returns} times, undone in between."
        yield Objection(seen, action, {"times": memory.returns})


def examples() -> tuple[list[Example], list[Example]]:
    there, back = edits("pool.py", "size = 4", "size = 8"), edits("pool.py", "size = 8", "size = 4")
    onward = [edits("pool.py", f"size = {n}", f"size = {n + 1}") for n in range(7)]
    return [Example("There and back", [*[there, back] * 3, there])], [Example("A new value each time", onward)]


RULE = Rule(
    id="reverted-edit",
    summary="An edit is made and taken back again and again.",
    why=f"Neither version works. It is steered when made {CYCLE.steer} times and halted at {CYCLE.halt}.",
    instead=f"Find out why each version fails before you edit again. {WAY_OUT}",
    on=(ToolResult,),
    check=check,
    examples=examples,
    rank=320,
)
