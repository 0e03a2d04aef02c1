from collections.abc import Iterator

from foreman_daemon.core.case import NOT_GATHERED, Unknown, View
from foreman_daemon.core.events import Prompt, ToolCall
from foreman_daemon.core.stakes import Copy, Discard, Effect, Loss, LossKind, MoveRef, Push, Remove, Stakes, Unstash
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.facts import PROMPT, STAKES
from foreman_daemon.judge.rule import Example, Rule, Said
from foreman_daemon.judge.rules.guard.objections import objections
from foreman_daemon.judge.story import tries


def check(view: View) -> Iterator[Said]:
    stakes = view.fact(STAKES)
    if isinstance(stakes, Stakes):
        unknown = stakes.unknown
    else:
        unknown = () if stakes is NOT_GATHERED else tuple((effect, stakes.reason) for effect in view.effects)
    losses = [Loss(LossKind.COMMAND, effect, effect.command, note=why) for effect, why in unknown if _destroys(effect)]
    return objections(
        view, losses, lambda lost: f"destroy work that could not be checked: {excerpt(lost[0].note, 300)}"
    )


def _destroys(effect: Effect) -> bool:
    if isinstance(effect, Copy):
        return effect.clobbers
    return isinstance(effect, Remove | Discard | MoveRef | Push) or (isinstance(effect, Unstash) and not effect.applies)


def examples() -> tuple[list[Example], list[Example]]:
    asked, locked = Prompt("Fix add."), {STAKES: Unknown("the database is locked")}
    fires = [Example("A reset while ownership cannot be read", [asked, tries("git reset --hard")], locked)]
    passes = [Example("A plain write at the same time", [asked, tries("echo x >> notes.md")], locked)]
    return fires, passes


RULE = Rule(
    id="unknown-stakes",
    summary="A call would delete or discard something, and what it would lose could not be found out.",
    why="A locked database or a git that fails says nothing about whether someone's work is there.",
    instead="Try once more, or a narrower command. If the cause stays, tell the user what it is.",
    on=(ToolCall,),
    needs=(STAKES, PROMPT),
    check=check,
    examples=examples,
    rank=220,
)
