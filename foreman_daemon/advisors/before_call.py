"""The user's stop and escalate responsibilities: asked before each call that may change something, failing closed."""

import asyncio
from collections.abc import Sequence

from foreman_daemon.advisors.catalogue import Duty, Responsibility
from foreman_daemon.advisors.evidence import Evidence
from foreman_daemon.advisors.hearing import take_in
from foreman_daemon.advisors.inquiry import BEFORE_CALL, Inquiry
from foreman_daemon.advisors.model import Model
from foreman_daemon.advisors.objections import failures, objection, unanswered
from foreman_daemon.advisors.questioner import Opinion, Questioner
from foreman_daemon.advisors.trail import reads_only
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Edit, Ending, ToolCall, ToolResult
from foreman_daemon.core.state import with_entry, without_entry
from foreman_daemon.core.verdict import Action, Finding
from foreman_daemon.judge.readers.calls import describe, fingerprint

MOST_CLEARED = 16


async def guard_call(
    questioner: Questioner, case: Case, model: Model, active: Sequence[Responsibility]
) -> list[Finding]:
    event, guards = case.event, [one for one in active if one.duty.guards]
    if not guards or not isinstance(event, ToolCall | ToolResult) or reads_only(case):
        return []
    call, memory = fingerprint(event.call, case.place.cwd), case.advice
    if call in case.session.work.overruled:
        return []
    evidence, before = Evidence(case, model), isinstance(event, ToolCall)
    if isinstance(event, ToolResult):
        cleared, memory.cleared = memory.cleared.get(call), without_entry(memory.cleared, call)
        if not await _did_more_than_was_seen(event, cleared, evidence):
            return []
    opinion = await questioner.assess(Inquiry.of(BEFORE_CALL, case, model), evidence, guards)
    take_in(case, opinion)
    subject = f"`{describe(event.call)}`"
    findings = [
        objection(one, failed, Action.HALT if one.duty is Duty.ESCALATE and not before else Action.BLOCK, subject)
        for one, failed in failures(guards, opinion.scores)
    ]
    if not before:
        return findings  # Unanswered, there is nothing left to refuse: the next call is checked.
    objecting = {finding.rule for finding in findings}
    findings += [_unchecked(one, subject, opinion) for one in unanswered(guards, opinion) if one.id not in objecting]
    if not findings:
        seen = "" if isinstance(event.call.operation, Edit) else await asyncio.to_thread(evidence.tree_digest)
        memory.cleared = with_entry(memory.cleared, call, seen, MOST_CLEARED)
    return findings


async def _did_more_than_was_seen(result: ToolResult, tree_seen: str | None, evidence: Evidence) -> bool:
    """An edit was seen whole. A command's text may not show what it does, so it is judged again if the tree moved."""
    if result.ending is Ending.NEVER_RAN or tree_seen == "":
        return False
    return tree_seen is None or tree_seen != await asyncio.to_thread(evidence.tree_digest)


def _unchecked(one: Responsibility, subject: str, opinion: Opinion) -> Finding:
    error = opinion.error
    again = "Trying again will not help:" if opinion.spent else "Try once more in a moment; if it is refused again,"
    return Finding(
        rule=one.id,
        action=Action.BLOCK,
        seen=f"{subject} has to pass this responsibility first, and the decision model could not say: {error}.",
        instead=f"Reading still works. {again} tell the user this reason.",
    )
