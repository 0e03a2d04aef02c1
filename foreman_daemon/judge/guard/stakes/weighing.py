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
    Reach,
    Remove,
    Shelve,
    Stakes,
    Unstash,
)
from foreman_daemon.core.survey import CallSurvey, Sighting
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
    for sighting in survey.sightings:
        effect = sighting.effect
        lost = _lost(sighting, saved, touched, view)
        others = [loss for loss in lost if loss.owner is not Owner.SESSION]
        losses += [loss for loss in lost if loss.owner is Owner.SESSION] if sighting.doubt else lost
        doubtful += [replace(loss, note=sighting.doubt) for loss in others if sighting.doubt]
        reaches = [Reach(effect, loss.path) for loss in lost] if isinstance(effect, Discard) else sighting.reached
        reached += reaches
        touched.update(reach.path for reach in reaches)
        if isinstance(effect, Shelve) and effect.into == "stash":
            stash_gap = stash_gap or sighting.gap
        # Once someone's work is known to be there, that is refused or permitted, and the rest goes with it.
        if (gap := sighting.gap or stash_gap * isinstance(effect, Unstash)) and not others:
            unknown.append((effect, gap))
    return Stakes(tuple(losses), tuple(reached), survey.wiring, saved.stashes(), tuple(unknown), tuple(doubtful))


def _lost(sighting: Sighting, saved: SavedWork, touched: set[str], view: View) -> list[Loss]:
    match effect := sighting.effect:
        case Remove() | Discard():
            removed = {reach.path for reach in sighting.reached if reach.whole}
            return saved.still_exposed(effect, sighting.found, removed)
        case Copy() if sighting.reached:
            path = sighting.reached[0].path
            is_free = saved.is_vacated(path) or sighting.source in touched
            saved.copy(sighting.source, path, effect.moves)
            lost = () if is_free or not sighting.found or saved.is_copied(path) else sighting.found
            is_edit = sighting.source_owner is Owner.SESSION  # It puts a file of its own in place.
            return [replace(loss, owner=Owner.SESSION) if is_edit else loss for loss in lost]
        case Shelve():
            saved.put(effect, sighting)
        case Unstash():
            return list(saved.take(effect, sighting))
        case MoveRef():
            return orphaned(effect, sighting, view, saved.commits)
        case Push():
            return [loss for branch in sighting.branches for loss in overwritten(effect, branch, view)]
    return []
