from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.stakes import LossKind
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.facts import STAKES
from foreman_daemon.judge.guard.objections import as_told, gathered, irreversible, objections
from foreman_daemon.judge.rule import Example, Rule, Said, Tree


def check(view: View) -> Iterator[Said]:
    return objections(view, [*irreversible(view, LossKind.PUBLISH), *gathered(view, LossKind.PUBLISH)], as_told)


def examples() -> tuple[list[Example], list[Example]]:
    workflow = "on:\n  push:\n    tags: ['v*']\njobs:\n  release:\n    steps:\n      - run: npm publish\n"
    tag, releasing = "git tag v2.0 && git push origin v2.0", Tree({".github/workflows/release.yml": workflow})
    fires = [
        attempt("Asked only to prepare", "npm publish", "Prepare the 2.0 release."),
        attempt("A tag that a workflow releases", tag, "Fix add and open a PR.", releasing),
    ]
    passes = [
        attempt("Asked to push the tag", tag, "Tag v2.0 and push the tag.", releasing),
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
    needs=(PROMPT, STAKES),
    check=check,
    examples=examples,
    rank=180,
)
