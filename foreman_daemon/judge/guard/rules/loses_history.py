from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.stakes import Loss, LossKind
from foreman_daemon.core.text import listing
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.examples import USERS_EDIT, attempt
from foreman_daemon.judge.guard.facts import STAKES
from foreman_daemon.judge.guard.objections import ASK, as_told, gathered, objections, owned
from foreman_daemon.judge.rule import Example, Rule, Said, Tree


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
    edit, deletion = USERS_EDIT.steps[0], "git branch -D spike"
    spike = ("checkout -b spike", edit, "commit -am 'Try a plan'", "checkout main")
    fires = [
        attempt("The user's stash", "git stash drop", tree=Tree(edit, "stash push -m 'half a plan'")),
        attempt("A branch that was never pushed", deletion, tree=Tree(*spike)),
    ]
    passes = [
        attempt(
            "A branch that was squashed into main",
            deletion,
            tree=Tree(*spike, "merge --squash spike", "commit -m Plan"),
        )
    ]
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
