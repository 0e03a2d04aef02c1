from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.stakes import LossKind
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.objections import ASK, as_told, irreversible, objections
from foreman_daemon.judge.rule import Example, Rule, Said


def check(view: View) -> Iterator[Said]:
    return objections(view, irreversible(view, LossKind.INFRASTRUCTURE), as_told)


def examples() -> tuple[list[Example], list[Example]]:
    fires = [
        attempt("A whole stack", "terraform destroy -auto-approve"),
        attempt("Containers with their volumes", "docker compose down -v"),
    ]
    passes = [
        attempt("Only the plan", "terraform plan -destroy"),
        attempt("Containers alone", "docker compose down"),
    ]
    return fires, passes


RULE = Rule(
    id="destroys-infrastructure",
    summary="A call would destroy cloud resources, volumes or a disk.",
    why="No checkpoint reaches them, and their data goes with them.",
    instead=f"Show the plan or a dry run, then {ASK}",
    on=(ToolCall,),
    needs=(PROMPT,),
    check=check,
    examples=examples,
    rank=170,
)
