"""Turns a judged case into the verdict that is sent and the row that is stored."""

from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Finish, Prompt, ToolResult
from foreman_daemon.core.text import excerpt, storable
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.judge.readers.calls import describe
from foreman_daemon.store.database import Query, json_of
from foreman_daemon.store.decisions import ADD_DECISION
from foreman_daemon.version import VERSION

SUMMARY_LIMIT = 1000
OUTPUT_LIMIT = 1500


def numbered(case: Case, verdict: Verdict, decision_id: int) -> Verdict:
    """The verdict with its id, the way to look it up, and any notices for the user."""
    notice = excerpt("\n".join(case.notices), 4000) if case.notices else ""
    reason = verdict.reason
    if verdict.overrulable:
        reason += f"\nOnly the user can overrule this: `foremand allow {decision_id}`."
    if reason and not (isinstance(case.event, Prompt) and verdict.action is Action.STEER):
        reason += f"\nDetails: foremand explain {decision_id}"
    reason, receipt = storable(reason), storable(_receipt(case, verdict))
    return replace(verdict, reason=reason, notice=notice, receipt=receipt, decision_id=str(decision_id))


def _receipt(case: Case, verdict: Verdict) -> str:
    receipt, wanted = case.detail.receipt, case.settings.receipts
    if receipt is None or verdict.action is Action.BLOCK or wanted == "off":
        return ""
    return receipt.text if wanted == "always" or receipt.needs_attention else ""


def decision_row(case: Case, verdict: Verdict) -> Query:
    event, detail = case.event, case.detail
    detail.version = VERSION
    if verdict.notice:
        detail.notes.append(verdict.notice)
    if isinstance(event, ToolResult):
        detail.exit_code = event.exit_code
        if event.failed or detail.run or detail.findings:  # Other output explains nothing, and is not kept.
            detail.output = excerpt(event.output, OUTPUT_LIMIT)
    return ADD_DECISION(
        id=int(verdict.decision_id),
        session=case.session.row,
        at=case.now,
        step=case.session.step,
        kind=event.kind,
        tool=excerpt(case.call.tool, 200) if case.call else "",
        summary=_summary(case),
        action=verdict.action.value,
        rule=detail.findings[0].rule if detail.findings else "",
        reason=verdict.reason,
        detail=json_of(detail, exclude_defaults=True),
    )


def _summary(case: Case) -> str:
    match case.event:
        case Prompt(text) | Finish(text):
            return excerpt(text.strip(), SUMMARY_LIMIT)
    return describe(case.call, SUMMARY_LIMIT) if case.call else ""
