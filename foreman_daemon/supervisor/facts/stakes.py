"""What a call would destroy, and whose it is."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.stakes import Loss, Owner, Stakes, Stash
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.facts import STAKES
from foreman_daemon.supervisor.facts.attribution import OwnerAnswer, owners_of
from foreman_daemon.supervisor.facts.provider import Provider, Sources
from foreman_daemon.workspace.stakes.assessment import Assessment
from foreman_daemon.workspace.stakes.exposure import Exposure
from foreman_daemon.workspace.stakes.repository import committed_since

MOST_HELD = 10


async def _gather(case: Case, sources: Sources) -> Stakes:
    assessment = Assessment(case)
    await asyncio.to_thread(assessment.run)
    stashes = None
    if assessment.saved.changed:
        stashes = list(assessment.saved.known.values())
        for depth, work in assessment.saved.made.items():
            held = [loss.name for loss in await _owned(case, sources, work) if loss.owner is not Owner.SESSION]
            stashes.append(Stash(depth, tuple(excerpt(name, 120) for name in held[:MOST_HELD])))
    losses = await _owned(case, sources, assessment.exposures)
    return Stakes(tuple(losses), tuple(assessment.reached), assessment.wiring, stashes, tuple(assessment.unknown))


async def _owned(case: Case, sources: Sources, exposures: Sequence[Exposure]) -> list[Loss]:
    """Each loss, with its owner."""
    asked = list(dict.fromkeys(q for each in exposures for q in (each.question, each.replaced_by) if q))
    answers = dict(zip(asked, await owners_of(sources.database, case.session, asked), strict=True))
    built_on = [answer.because for answer in answers.values() if answer.because and answer.because.head]
    safe = await asyncio.to_thread(committed_since, built_on) if built_on else set()
    losses = []
    for loss, question, replaced_by in exposures:
        owner, because = answers[question] if question else OwnerAnswer(loss.owner)
        edited = replaced_by and answers[replaced_by].owner is Owner.SESSION
        losses.append(replace(loss, owner=Owner.SESSION if edited or (loss.tracked and because in safe) else owner))
    return losses


PROVIDER = Provider(STAKES, lambda case: case.effects, _gather)
