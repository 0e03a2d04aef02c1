"""Decides, once for each piece of work, which responsibilities apply."""

from collections.abc import Sequence

from foreman_daemon.advisors.catalogue import Responsibility
from foreman_daemon.advisors.fitting import Piece
from foreman_daemon.advisors.inquiry import ROUTING, Inquiry
from foreman_daemon.advisors.model import Model
from foreman_daemon.advisors.questioner import Opinion, Questioner
from foreman_daemon.core.advice import AdviceMemory
from foreman_daemon.core.case import Case
from foreman_daemon.core.record import Question
from foreman_daemon.core.responsibilities import CONTEXT_LIMIT
from foreman_daemon.core.state import without_entry
from foreman_daemon.core.text import clip, excerpt
from foreman_daemon.core.verdict import Action, Finding


def active_among(responsibilities: Sequence[Responsibility], memory: AdviceMemory) -> list[Responsibility]:
    """One that guards calls is active unless routing has said no: an outage must not switch it off."""
    return [one for one in responsibilities if one.always or memory.routed.get(one.id, one.duty.guards)]


async def route(
    questioner: Questioner, case: Case, model: Model, responsibilities: Sequence[Responsibility]
) -> Opinion:
    """A follow-up is routed together with the job's earlier prompts. It can add a responsibility, and drops none."""
    routed, job = case.advice.routed, case.session.job.text
    open_ones = {f"responsibility__{one.id}": one for one in responsibilities if not (one.always or routed.get(one.id))}
    if not open_ones or not job:
        return Opinion()
    questions = [
        Question(name=name, text=one.routing_instructions, threshold=one.routing_threshold)
        for name, one in open_ones.items()
    ]
    opinion = await questioner.ask(
        Inquiry.of(ROUTING, case, model),
        lambda: [(questions, [Piece("work", [excerpt(job, len(job))], 1, essential=True)])],
    )
    scores = opinion.scores
    answered = {one.id: scores[name] >= one.routing_threshold for name, one in open_ones.items() if name in scores}
    case.advice.routed = without_entry(routed, *(one.id for one in open_ones.values())) | answered
    return opinion


def context_for(active: Sequence[Responsibility]) -> list[Finding]:
    if not active:
        return []
    attached = f"Foreman attached. Active responsibilities: {', '.join(one.id for one in active)}."
    contexts = [one.context for one in active if one.context]
    room = CONTEXT_LIMIT // len(contexts) if sum(map(len, contexts)) > CONTEXT_LIMIT else CONTEXT_LIMIT
    text = "\n\n".join([attached, *(clip(context, room) for context in contexts)])
    return [Finding(rule="routing", action=Action.STEER, seen=text)]
