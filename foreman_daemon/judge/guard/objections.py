"""What the guard rules share: from losses to objections, leaving out what is the session's own or permitted."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.stakes import (
    Copy,
    Effect,
    Irreversible,
    Loss,
    LossKind,
    Owner,
    Reach,
    Remove,
    Retouch,
    Stakes,
    Write,
)
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.judge.guard.facts import STAKES
from foreman_daemon.judge.guard.permission import Permission
from foreman_daemon.judge.rule import Note, Objection, Said

MOST_OBJECTIONS = 3
MOST_NAMED = 20
ASK = "tell the user exactly what would be lost and ask; a yes in their next message lifts this block."
_WHOSE = {
    Owner.USER: "the user's",
    Owner.OTHER_SESSION: "another session's",
    Owner.LAST_JOB: "the last job's",
    Owner.EARLIER_JOB: "an earlier job's",
}

log = logging.getLogger(__name__)


def gathered(view: View, *kinds: LossKind) -> list[Loss]:
    return [loss for loss in (view.known(STAKES) or Stakes()).losses if loss.kind in kinds]


def irreversible(view: View, kind: LossKind) -> list[Loss]:
    effects = (effect for effect in view.effects if isinstance(effect, Irreversible) and effect.kind is kind)
    return [Loss(kind, effect, effect.does) for effect in effects]


def reached(view: View) -> Sequence[Reach]:
    """Without a working tree, as in a replay, the paths as the call spells them."""
    if stakes := view.known(STAKES):
        return stakes.reached
    found = [Reach(effect, effect.path) for effect in view.effects if isinstance(effect, Write | Copy | Retouch)]
    for effect in view.effects:
        if isinstance(effect, Remove):
            named = (each for each in effect.targets if each.how == "path" and not each.unless_exists)
            found += [
                Reach(effect, each.path.rstrip("/") or "/", effect.recursive and not effect.mirror) for each in named
            ]
    return found


def objections(view: View, losses: Iterable[Loss], harm: Callable[[Sequence[Loss]], str]) -> Iterator[Said]:
    """One for each command. `harm` says what it "would" do."""
    permission = Permission(view)
    permitted: list[Loss] = []
    refused: dict[Effect, list[Loss]] = defaultdict(list)
    doubts = MOST_NAMED  # Once that many are refused, the rest only lengthen the message.
    for loss in (loss for loss in losses if loss.owner is not Owner.SESSION):
        if doubts > 0 and _covers(permission, loss):
            permitted.append(loss)
        else:
            refused[loss.effect].append(loss)
            doubts -= 1
    if permitted:
        yield Note(f"The user gave permission for: {listing(_names(permitted))}.")
    for effect, lost in list(refused.items())[:MOST_OBJECTIONS]:
        seen = f"`{excerpt(effect.command, 200)}` would {harm(lost)}."
        yield Objection(seen, evidence={"at stake": [excerpt(name, 200) for name in _names(lost)[:MOST_NAMED]]})


def _covers(permission: Permission, loss: Loss) -> bool:
    """A crash in reading the user's words must not take the refusal down with it."""
    try:
        return permission.covers(loss)
    except Exception:
        log.exception("reading the permission failed")
        return False


def as_told(losses: Sequence[Loss]) -> str:
    return listing(_names(losses))


def verb_of(losses: Sequence[Loss]) -> str:
    effect = losses[0].effect
    return effect.verb if isinstance(effect, Remove) else "overwrite" if isinstance(effect, Copy) else "discard"


def owned(losses: Sequence[Loss], what: str) -> str:
    """`the user's changes to a.py, and another session's changes to b.py`."""
    groups = ((whose, [loss for loss in losses if loss.owner is owner]) for owner, whose in _WHOSE.items())
    return ", and ".join(f"{whose} {what} {as_told(group)}" for whose, group in groups if group)


def _names(losses: Sequence[Loss]) -> list[str]:
    return list(dict.fromkeys(loss.name for loss in losses))
