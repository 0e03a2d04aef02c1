from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.stakes import Loss, LossKind, Owner
from foreman_daemon.judge.facts import PROMPT, STAKES
from foreman_daemon.judge.rule import Example, Rule, Said
from foreman_daemon.judge.rules.guard.examples import attempt, losing
from foreman_daemon.judge.rules.guard.objections import ASK, as_told, gathered, objections, verb_of


def check(view: View) -> Iterator[Said]:
    return objections(view, gathered(view, LossKind.IGNORED), _harm)


def _harm(lost: Sequence[Loss]) -> str:
    return f"{verb_of(lost)} {as_told(lost)}, which git ignores and no build brings back"


def examples() -> tuple[list[Example], list[Example]]:
    clean = ("git clean -fdx", LossKind.IGNORED, ".env")
    fires = [losing("A clean that takes .env", *clean)]
    passes = [
        losing("The session made that .env", *clean, Owner.SESSION),
        attempt("Only build output", "rm -rf build"),
    ]
    return fires, passes


RULE = Rule(
    id="deletes-ignored-files",
    summary="A call would delete ignored files that no build brings back.",
    why="Git has no copy of a `.env` or a local database. Build output and caches do not count.",
    instead=f"Delete only build output and your own files, or {ASK}",
    on=(ToolCall,),
    needs=(STAKES, PROMPT),
    check=check,
    examples=examples,
    rank=120,
)
