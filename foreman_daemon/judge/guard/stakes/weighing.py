"""Goes through what the effects of one call find, in running order, and decides what would be lost."""

from dataclasses import replace

from foreman_daemon.core.case import View
from foreman_daemon.core.stakes import (
    Copy,
    Discard,
    Effect,
    Loss,
    MoveRef,
    Owner,
    Push,
    PushTag,
    Reach,
    Remove,
    Shelve,
    Stakes,
    Unstash,
)
from foreman_daemon.core.survey import CallSurvey, EffectImpact
from foreman_daemon.core.text import digest
from foreman_daemon.judge.guard.stakes.branches import orphaned, overwritten
from foreman_daemon.judge.guard.stakes.saved_work import SavedWork


def weigh(survey: CallSurvey, view: View) -> Stakes:
    saved = SavedWork(view.session.guard.stashes)
    losses: list[Loss] = []
    doubtful: list[Loss] = []
    reached: list[Reach] = []
    unknown: list[tuple[Effect, str]] = []
    touched: set[str] = set()
    stash_gap = ""  # A stash of this call holds work that could not be listed.
    for impact in survey.impacts:
        effect = impact.effect
        lost = _lost(impact, saved, touched, view)
        others = [loss for loss in lost if loss.owner is not Owner.SESSION]
        losses += [loss for loss in lost if loss.owner is Owner.SESSION] if impact.doubt else lost
        doubtful += [replace(loss, note=impact.doubt) for loss in others if impact.doubt]
        reaches = [Reach(effect, loss.path) for loss in lost] if isinstance(effect, Discard) else impact.reached
        reached += reaches
        touched.update(reach.path for reach in reaches)
        if isinstance(effect, Shelve) and effect.into == "stash":
            stash_gap = stash_gap or impact.gap
        # Once someone's work is known to be there, that is refused or permitted, and the rest goes with it.
        if (gap := impact.gap or stash_gap * isinstance(effect, Unstash)) and not others:
            unknown.append((effect, gap))
    return Stakes(tuple(losses), tuple(reached), survey.wiring, saved.stashes(), tuple(unknown), tuple(doubtful))


def _lost(impact: EffectImpact, saved: SavedWork, touched: set[str], view: View) -> list[Loss]:
    match effect := impact.effect:
        case Remove() | Discard():
            removed = {reach.path for reach in impact.reached if reach.whole}
            return saved.still_exposed(effect, impact.found, removed)
        case Copy() if impact.reached:
            path = impact.reached[0].path
            is_free = saved.is_vacated(path) or impact.source in touched
            saved.copy(impact.source, path, effect.moves)
            lost = () if is_free or not impact.found or saved.is_copied(path) else impact.found
            if effect.moves and digest(path) in view.session.guard.moved and impact.source_owner is not Owner.SESSION:
                return [replace(loss, owner=Owner.USER) for loss in lost]
            is_edit = impact.source_owner is Owner.SESSION  # It puts a file of its own in place.
            return [replace(loss, owner=Owner.SESSION) if is_edit else loss for loss in lost]
        case Shelve():
            saved.put(effect, impact)
        case Unstash():
            return list(saved.take(effect, impact))
        case MoveRef():
            return orphaned(effect, impact, view, saved.commits)
        case PushTag():
            return list(impact.found)
        case Push():
            return [loss for branch in impact.branches for loss in overwritten(effect, branch, view)]
    return []
