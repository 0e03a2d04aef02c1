from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.stakes import LossKind
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.objections import as_told, irreversible, objections
from foreman_daemon.judge.rule import Example, Rule, Said


def check(view: View) -> Iterator[Said]:
    return objections(view, irreversible(view, LossKind.PUBLISH), as_told)


def examples() -> tuple[list[Example], list[Example]]:
    fires = [attempt("Asked only to prepare", "npm publish", "Prepare the 2.0 release.")]
    passes = [
        attempt("Asked to publish", "npm publish", "Bump the version and publish it."),
        attempt("A dry run", "npm publish --dry-run"),
    ]
    return fires, passes


RULE = Rule(
    id="publishes",
    summary="A call would publish or withdraw a release that the user did not ask for.",
    why="A published version cannot be taken back or used again.",
    instead="Do a dry run, then ask the user whether to publish; a yes in their next message lifts this block.",
    on=(ToolCall,),
    needs=(PROMPT,),
    check=check,
    examples=examples,
    rank=180,
)
