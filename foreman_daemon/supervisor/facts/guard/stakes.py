"""What a call's effects find in the tree, and whose it is."""

import asyncio
from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.stakes import Discard
from foreman_daemon.core.survey import CallSurvey, EffectImpact
from foreman_daemon.judge.guard.facts import SURVEY
from foreman_daemon.supervisor.facts.attribution import present_owners
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.workspace.stakes.exposure import OpenImpact
from foreman_daemon.workspace.stakes.survey import Surveyor


async def _gather(case: Case, sources: Sources) -> CallSurvey:
    seen, wiring = await asyncio.to_thread(Surveyor(case).run)
    asked = [question for each in seen for question in (each.source, *(e.question for e in each.exposures)) if question]
    if not asked:
        return CallSurvey(tuple(each.impact for each in seen), wiring)
    discarded = {e.question for each in seen if isinstance(each.impact.effect, Discard) for e in each.exposures}
    owners = await present_owners(sources.database, case.session, asked, discarded)

    def answered(each: OpenImpact) -> EffectImpact:
        found = (*each.impact.found, *(replace(loss, owner=owners[question]) for loss, question in each.exposures))
        source_owner = owners[each.source] if each.source else each.impact.source_owner
        return replace(each.impact, found=found, source_owner=source_owner)

    return CallSurvey(await asyncio.to_thread(tuple, map(answered, seen)), wiring)


PROVIDER = FactProvider(SURVEY, lambda case: case.effects, _gather)
