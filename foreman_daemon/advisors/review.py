"""Asks a model about a finish, showing it the facts that the embedded judge gathered."""

from collections.abc import Sequence

from foreman_daemon.advisors.catalogue import Duty, Responsibility
from foreman_daemon.advisors.evidence import Evidence
from foreman_daemon.advisors.hearing import take_in
from foreman_daemon.advisors.inquiry import FINISH, Inquiry
from foreman_daemon.advisors.model import Model
from foreman_daemon.advisors.objections import failures, objection, unanswered
from foreman_daemon.advisors.questioner import Questioner
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Finish
from foreman_daemon.core.responsibilities import VERIFICATION
from foreman_daemon.core.text import listing
from foreman_daemon.core.verdict import Action, Finding
from foreman_daemon.judge.facts import CHANGES, MESSAGE
from foreman_daemon.judge.finish.facts import COMMANDS


def reviewers(case: Case, active: Sequence[Responsibility]) -> list[Responsibility]:
    if not isinstance(case.event, Finish) or case.event.waiting:
        return []
    # Every objection offers the agent an honest way out, so taking it must work.
    message = case.known(MESSAGE)
    excused = message and (
        (message.gives_up and message.is_candid) or (message.waits_for_answer and not message.claims)
    )
    return [one for one in active if one.duty is not Duty.WARN and not (excused and one.duty is Duty.REVIEW)]


async def review(questioner: Questioner, case: Case, model: Model, active: Sequence[Responsibility]) -> list[Finding]:
    if not (asked := reviewers(case, active)):
        return []
    opinion = await questioner.assess(Inquiry.of(FINISH, case, model), Evidence(case, model), asked)
    take_in(case, opinion)
    # Sending the agent back would not bring the model back, so even a stop responsibility lets a finish through.
    if missing := unanswered(asked, opinion):
        gap = f"The decision model did not judge {listing([one.id for one in missing])} at the finish: {opinion.error}."
        if case.detail.receipt:
            case.detail.receipt.unverified += (gap,)
        else:
            case.detail.notes.append(gap)
        if any(one.duty.guards for one in missing) and not opinion.spent:
            case.notices.append(f"foreman: {gap}")
    findings = [
        objection(one, failed, _action(one, model), _subject(case)) for one, failed in failures(asked, opinion.scores)
    ]
    case.advice.verification_requested |= any(finding.rule == VERIFICATION for finding in findings)
    return findings


def _action(one: Responsibility, model: Model) -> Action:
    no_second_go = one.duty is Duty.REVIEW and model.limits.max_workers == 1
    return Action.HALT if no_second_go or one.duty in (Duty.ESCALATE, Duty.SUMMON) else Action.BLOCK


def _subject(case: Case) -> str:
    facts = [f"tests: {case.session.ledger.state()}"]
    if changes := case.known(CHANGES):
        facts.insert(0, f"changed: {listing([change.path for change in changes.files]) or 'nothing'}")
    for run in case.known(COMMANDS) or ():
        if run.exit_code != 0:
            facts.append(f"`{' '.join(run.argv)}`: {run.status if run.exit_code is None else f'exit {run.exit_code}'}")
    return f"this finish ({'; '.join(facts)})"
