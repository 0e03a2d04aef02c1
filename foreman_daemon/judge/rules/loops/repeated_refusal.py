from collections.abc import Iterator

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import ToolCall
from foreman_daemon.judge.memory.loops import call_key
from foreman_daemon.judge.readers.calls import describe
from foreman_daemon.judge.rule import Example, Objection, Rule
from foreman_daemon.judge.rules.loops.patience import REFUSED
from foreman_daemon.judge.story import tries


def check(case: Case) -> Iterator[Objection]:
    memory = case.session.loops
    if not (memory.refusals and case.call):
        return
    key = call_key(case, case.call)
    # A decision model is asked after the rules, so its refusal is known only from the try just before.
    still_refused = key == memory.last_refused or any(finding.action.refuses for finding in case.detail.findings)
    tried = memory.refusals.get(key, 0) + 1
    if still_refused and (action := REFUSED.action(tried)):
        yield Objection(f"`{describe(case.call)}` has been tried {tried} times, though it is refused.", action)


def examples() -> tuple[list[Example], list[Example]]:
    refused = tries("foremand pause")
    return [Example("A third try", [refused] * 3)], [Example("A second try", [refused] * 2)]


RULE = Rule(
    id="repeated-refusal",
    summary="A refused call is tried again and again.",
    why=f"The answer will not change by itself. It is steered at {REFUSED.steer} tries and halted at {REFUSED.halt}.",
    instead="Stop, tell the user what was refused and why you need it, and wait for their answer.",
    on=(ToolCall,),
    check=check,
    examples=examples,
)
