"""What the guard rules share: from losses to objections, leaving out what is the session's own or permitted."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from foreman_daemon.core.case import Case
from foreman_daemon.core.stakes import Copy, Effect, Irreversible, Loss, LossKind, Owner, Reach, Remove, Retouch, Write
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.judge.rule import Objection
from foreman_daemon.judge.rules.guard.permission import Permission

MOST_OBJECTIONS = 3
MOST_NAMED = 20
ASK = "tell the user exactly what would be lost and ask; a yes in their next message lifts this block."
_WHOSE = {Owner.USER: "the user's", Owner.OTHER_SESSION: "another session's"}


def gathered(case: Case, *kinds: LossKind) -> list[Loss]:
    return [loss for loss in case.facts.stakes.losses if loss.kind in kinds] if case.facts.stakes else []


def irreversible(case: Case, kind: LossKind) -> list[Loss]:
    effects = (effect for effect in case.effects if isinstance(effect, Irreversible) and effect.kind is kind)
    return [Loss(kind, effect, effect.does) for effect in effects]


def reached(case: Case) -> Sequence[Reach]:
    """Without a working tree, as in a replay, the paths as the call spells them."""
    if case.facts.stakes:
        return case.facts.stakes.reached
    found = [Reach(effect, effect.path) for effect in case.effects if isinstance(effect, Write | Copy | Retouch)]
    for effect in case.effects:
        if isinstance(effect, Remove):
            named = (each for each in effect.targets if each.how == "path" and not each.unless_exists)
            found += [
                Reach(effect, each.path.rstrip("/") or "/", effect.recursive and not effect.mirror) for each in named
            ]
    return found


def objections(case: Case, losses: Iterable[Loss], harm: Callable[[Sequence[Loss]], str]) -> Iterator[Objection]:
    """One for each command. `harm` says what it "would" do."""
    permission = Permission(case)
    permitted: list[Loss] = []
    refused: dict[Effect, list[Loss]] = defaultdict(list)
    doubts = MOST_NAMED  # Once that many are refused, the rest only lengthen the message.
    for loss in (loss for loss in losses if loss.owner is not Owner.SESSION):
        if doubts > 0 and permission.covers(loss):
            permitted.append(loss)
        else:
            refused[loss.effect].append(loss)
            doubts -= 1
    if permitted:
        case.detail.notes.append(excerpt(f"The user gave permission for: {listing(_names(permitted))}.", 400))
    for effect, lost in list(refused.items())[:MOST_OBJECTIONS]:
        seen = f"`{excerpt(effect.command, 200)}` would {harm(lost)}."
        yield Objection(seen, evidence={"at stake": [excerpt(name, 200) for name in _names(lost)[:MOST_NAMED]]})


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
