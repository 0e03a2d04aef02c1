from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import NOT_GATHERED, Unknown, View
from foreman_daemon.core.events import Prompt, ToolCall
from foreman_daemon.core.stakes import (
    Alter,
    Copy,
    Discard,
    Effect,
    Loss,
    LossKind,
    MoveRef,
    Push,
    Remove,
    Stakes,
    Unread,
    Unstash,
)
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.facts import STAKES, SURVEY
from foreman_daemon.judge.guard.objections import as_told, objections
from foreman_daemon.judge.guard.stakes.worth import removes_only_worthless
from foreman_daemon.judge.rule import Example, Rule, Said
from foreman_daemon.judge.story import tries


def check(view: View) -> Iterator[Said]:
    stakes = view.fact(STAKES)
    if isinstance(stakes, Stakes):
        unknown = stakes.unknown
        yield from objections(view, stakes.doubtful, _possible_harm)
    else:
        unknown = () if stakes is NOT_GATHERED else tuple((effect, stakes.reason) for effect in view.effects)
    losses = [
        Loss(LossKind.COMMAND, effect, effect.command, note=why)
        for effect, why in unknown
        if _destroys(effect) and not removes_only_worthless(effect, view)
    ]
    yield from objections(view, losses, lambda lost: f"destroy work that could not be checked: {_cause(lost)}")


def _possible_harm(lost: Sequence[Loss]) -> str:
    return f"destroy {as_told(lost)} if it selects that, which could not be checked: {_cause(lost)}"


def _cause(lost: Sequence[Loss]) -> str:
    return excerpt(lost[0].note, 300)


def _destroys(effect: Effect) -> bool:
    if isinstance(effect, Copy):
        return effect.clobbers
    if isinstance(effect, Unstash):
        return not effect.applies
    return isinstance(effect, Remove | Discard | MoveRef | Push | Alter | Unread)


def examples() -> tuple[list[Example], list[Example]]:
    asked, locked = Prompt("Fix add."), {SURVEY: Unknown("the database is locked")}
    fires = [Example("A reset while ownership cannot be read", [asked, tries("git reset --hard")], locked)]
    passes = [
        Example("A plain write at the same time", [asked, tries("echo x >> notes.md")], locked),
        Example("Only a cache", [asked, tries("rm -rf node_modules")], locked),
    ]
    return fires, passes


RULE = Rule(
    id="unknown-stakes",
    summary="A call would delete or discard something, and what it would lose could not be found out.",
    why="A locked database, a git that fails or a limit says nothing about whether someone's work is there.",
    instead="Try once more, or a narrower and plainer command. If the cause stays, tell the user what it is.",
    on=(ToolCall,),
    needs=(STAKES, PROMPT),
    check=check,
    examples=examples,
    rank=220,
)
