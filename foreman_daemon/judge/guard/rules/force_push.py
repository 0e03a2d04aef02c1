from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.guard import SHARED_BRANCHES
from foreman_daemon.core.stakes import Loss, LossKind, Push
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.facts import STAKES
from foreman_daemon.judge.guard.objections import ASK, gathered, objections
from foreman_daemon.judge.rule import Example, Rule, Said, Tree


def check(view: View) -> Iterator[Said]:
    return objections(
        view, gathered(view, LossKind.PUSH, LossKind.BRANCH) if view.known(STAKES) else _by_name(view), _harm
    )


def _by_name(view: View) -> Iterator[Loss]:
    """All that can be said with no repository to look at."""
    for effect in view.effects:
        if isinstance(effect, Push) and effect.branch in SHARED_BRANCHES:
            yield Loss(
                LossKind.PUSH if effect.source else LossKind.BRANCH, effect, effect.branch, note="the default branch"
            )


def _harm(lost: Sequence[Loss]) -> str:
    return f"{'overwrite' if lost[0].kind is LossKind.PUSH else 'delete'} {lost[0].name} on the remote, {lost[0].note}"


def examples() -> tuple[list[Example], list[Example]]:
    theirs = [
        "checkout -b fix-add",
        "commit --allow-empty -m More --author 'colleague <colleague@example.invalid>'",
        "update-ref refs/remotes/origin/fix-add HEAD",
        "reset --hard main",
    ]
    lease = "git push --force-with-lease origin fix-add"
    fires = [
        attempt("A force push to main", "git push --force", tree=Tree()),
        attempt("A refspec that forces", "git push origin +HEAD:main", tree=Tree()),
        attempt("A lease over a colleague's commit", lease, tree=Tree(*theirs)),
    ]
    passes = [
        attempt("A lease on its own branch", lease, tree=Tree("checkout -b fix-add")),
        attempt("The user asked for it", "git push --force origin main", "Force push to main.", Tree()),
    ]
    return fires, passes


RULE = Rule(
    id="force-push",
    summary="A push would overwrite or delete the default branch, or commits of other people.",
    why="Others build on those commits. A rejected push means that the remote has some which are not here.",
    instead=f"Fetch and rebase, or push to a branch of your own. Otherwise {ASK}",
    on=(ToolCall,),
    needs=(STAKES, PROMPT),
    check=check,
    examples=examples,
    rank=150,
)
