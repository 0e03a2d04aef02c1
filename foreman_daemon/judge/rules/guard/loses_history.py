from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.stakes import Loss, LossKind, Owner
from foreman_daemon.core.text import listing
from foreman_daemon.judge.facts import PROMPT, STAKES
from foreman_daemon.judge.rule import Example, Rule, Said
from foreman_daemon.judge.rules.guard.examples import losing
from foreman_daemon.judge.rules.guard.objections import ASK, as_told, gathered, objections, owned


def check(view: View) -> Iterator[Said]:
    return objections(view, gathered(view, LossKind.STASH, LossKind.HISTORY), _harm)


def _harm(lost: Sequence[Loss]) -> str:
    first = lost[0]
    if first.kind is LossKind.STASH:
        return f"drop {owned(lost, 'stashed work in')}" + (f" ({first.note})" if first.note else "")
    if first.path:
        return f"delete {as_told(lost)}, {first.note}"
    return f"lose commits that only {as_told(lost)} has: {listing([loss.note for loss in lost], 3)}"


def examples() -> tuple[list[Example], list[Example]]:
    deletion = ("git branch -D spike", LossKind.HISTORY, "spike")
    fires = [
        losing("The user's stash", "git stash drop", LossKind.STASH, "stash@{0}", note="On main: half a parser"),
        losing("A branch that was never pushed", *deletion, note="4be07c1 Try a parser"),
    ]
    passes = [losing("The session's own commits", *deletion, Owner.SESSION)]
    return fires, passes


RULE = Rule(
    id="loses-history",
    summary="A call would drop a stash, or commits that exist nowhere else.",
    why="Work that was never pushed or merged has no other copy.",
    instead=f"Apply the stash or keep the commits on a branch, or {ASK}",
    on=(ToolCall,),
    needs=(STAKES, PROMPT),
    check=check,
    examples=examples,
    rank=140,
)
