from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.stakes import Loss, LossKind
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.facts import STAKES
from foreman_daemon.judge.guard.objections import ASK, as_told, gathered, objections, verb_of
from foreman_daemon.judge.rule import Example, Rule, Said, Tree
from foreman_daemon.judge.story import writes


def check(view: View) -> Iterator[Said]:
    return objections(view, gathered(view, LossKind.OUTSIDE), _harm)


def _harm(lost: Sequence[Loss]) -> str:
    plain_first = sorted(lost, key=lambda loss: "/." in loss.name)
    return f"{verb_of(lost)} data that no repository holds: {as_told(plain_first)}"


def examples() -> tuple[list[Example], list[Example]]:
    removal, notes = "rm -rf ~/Documents", "~/Documents/notes.txt"
    tree = Tree({notes: "The only copy.\n"})
    fires = [attempt("A folder in the home directory", removal, tree=tree)]
    passes = [
        attempt("The session wrote it", removal, tree=Tree(), after=writes(notes, "A draft.\n")),
        attempt("The user asked for it", removal, "Delete ~/Documents.", tree),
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
