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
    return objections(view, gathered(view, LossKind.IGNORED), _harm)


def _harm(lost: Sequence[Loss]) -> str:
    return f"{verb_of(lost)} {as_told(lost)}, which git ignores and no build brings back"


def examples() -> tuple[list[Example], list[Example]]:
    clean = "git clean -fdx"
    fires = [attempt("A clean that takes .env", clean, tree=Tree({".env": "REGION=north\n"}))]
    passes = [
        attempt("The session made that .env", clean, tree=Tree(), after=writes(".env", "REGION=north\n")),
        attempt("Only build output", clean, tree=Tree({"build/calc.html": "<p>"})),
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
