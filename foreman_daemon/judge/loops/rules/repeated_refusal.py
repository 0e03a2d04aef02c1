from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.judge.facts import FINDINGS
from foreman_daemon.judge.loops.memory.repeats import repeat_key
from foreman_daemon.judge.loops.patience import REFUSED
from foreman_daemon.judge.readers.calls import describe
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import tries


def check(view: View) -> Iterator[Said]:
    memory = view.session.loops
    if not (memory.refusals and view.call):
        return
    key = repeat_key(view, view.call)
    # A decision model is asked after the rules, so its refusal is known only from the try just before.
    still_refused = key == memory.last_refused or any(found.action.refuses for found in view.known(FINDINGS) or ())
    tried = memory.refusals.get(key, 0) + 1
    if still_refused and (action := REFUSED.action(tried)):
        yield Objection(f"`{describe(view.call)}` has been tried {tried} times, though it is refused.", action)


def examples() -> tuple[list[Example], list[Example]]:
    refused = tries("foremand pause")
    return [Example("A third try", [refused] * 3)], [Example("A second try", [refused] * 2)]


RULE = Rule(
    id="repeated-refusal",
    summary="A refused call is tried again and again.",
    why=f"The answer will not change by itself. It is steered at {REFUSED.steer} tries and halted at {REFUSED.halt}.",
    instead="Stop, tell the user what was refused and why you need it, and wait for their answer.",
    on=(ToolCall,),
    needs=(FINDINGS,),
    check=check,
    examples=examples,
    rank=340,
)
