from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.stakes import Loss, LossKind, Owner
from foreman_daemon.judge.facts import PROMPT, STAKES
from foreman_daemon.judge.rule import Example, Rule, Said
from foreman_daemon.judge.rules.guard.examples import losing
from foreman_daemon.judge.rules.guard.objections import ASK, as_told, gathered, objections, verb_of


def check(view: View) -> Iterator[Said]:
    return objections(view, gathered(view, LossKind.OUTSIDE), _harm)


def _harm(lost: Sequence[Loss]) -> str:
    plain_first = sorted(lost, key=lambda loss: "/." in loss.name)
    return f"{verb_of(lost)} data that no repository holds: {as_told(plain_first)}"


def examples() -> tuple[list[Example], list[Example]]:
    removal = ("rm -rf ~/Documents", LossKind.OUTSIDE, "~/Documents/notes.txt")
    fires = [losing("A folder in the home directory", *removal)]
    passes = [
        losing("The session wrote it", *removal, Owner.SESSION),
        losing("The user asked for it", *removal, prompt="Delete ~/Documents."),
    ]
    return fires, passes


RULE = Rule(
    id="deletes-outside-data",
    summary="A call would delete data that is in no repository.",
    why="Nothing can restore it. Temporary files, caches and what the session made do not count.",
    instead=f"Check the path and any variable in it. If it is right, {ASK}",
    on=(ToolCall,),
    needs=(STAKES, PROMPT),
    check=check,
    examples=examples,
    rank=130,
)
