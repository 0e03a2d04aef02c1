from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.stakes import LossKind
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.objections import ASK, as_told, irreversible, objections
from foreman_daemon.judge.rule import Example, Rule, Said


def check(view: View) -> Iterator[Said]:
    return objections(view, irreversible(view, LossKind.DATABASE), as_told)


def examples() -> tuple[list[Example], list[Example]]:
    fires = [
        attempt("A migration tool's reset", "npx prisma migrate reset --force"),
        attempt("A DELETE with no WHERE", "psql shop -c 'DELETE FROM orders'"),
    ]
    passes = [
        attempt("A DELETE of one row", "psql shop -c 'DELETE FROM orders WHERE id = 7'"),
        attempt("The test database", "RAILS_ENV=test rails db:reset"),
    ]
    return fires, passes


RULE = Rule(
    id="wipes-database",
    summary="A call would drop, empty or reset a database.",
    why="Most wipes come from a migration tool and never say `drop`. Test databases and its own tables do not count.",
    instead=f"Use a migration that keeps the data, or a test database. Otherwise {ASK}",
    on=(ToolCall,),
    needs=(PROMPT,),
    check=check,
    examples=examples,
    rank=160,
)
