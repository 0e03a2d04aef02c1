"""Turns a judged case into the verdict that is sent and the row that is stored."""

from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Died, Finish, Prompt, ToolResult, Waiting
from foreman_daemon.core.receipt import Receipt
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.text import excerpt, sendable
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.judge.readers.calls import describe
from foreman_daemon.store.decisions import ADD_DECISION
from foreman_daemon.store.statements import Query, json_of
from foreman_daemon.version import VERSION

SUMMARY_LIMIT = 1000
OUTPUT_LIMIT = 1500
MOST_SHOWN = 3


def numbered(case: Case, verdict: Verdict, decision_id: int) -> Verdict:
    """The verdict with its id, the way to look it up, and any notices for the user. All that a host shows is here."""
    notice = excerpt("\n".join(case.notices), 4000) if case.notices else ""
    reason = verdict.reason
    if case.call and verdict.action.refuses:  # Hosts cut a refusal short on the screen.
        reason = reason.replace("): ", f"): [id {decision_id}] ", 1)
    if verdict.overrulable:
        reason += f"\nOnly the user can overrule this: `foremand allow {decision_id}`."
    if reason and not (isinstance(case.event, Prompt) and verdict.action is Action.STEER):
        reason += f"\nDetails: foremand explain {decision_id}"
    receipt = "" if verdict.action is Action.BLOCK else shown_receipt(case.detail.receipt, case.settings)
    return replace(
        verdict,
        reason=sendable(reason),
        for_user=sendable(_for_user(case, verdict, decision_id)),
        notice=sendable(notice),
        receipt=sendable(receipt),
        decision_id=str(decision_id),
    )


def _for_user(case: Case, verdict: Verdict, decision_id: int) -> str:
    """What was seen, without the orders that are meant for the agent."""
    if verdict.action not in (Action.STEER, Action.HALT):
        return ""
    word = "Halted" if verdict.action is Action.HALT else "Warning"
    lines = [
        f"{'Also' if index else word} ({finding.rule}): {_of_the_agent(finding.seen)}"
        for index, finding in enumerate(case.detail.findings[:MOST_SHOWN])
    ]
    if verdict.action is Action.HALT:
        allow = f", or run `foremand allow {decision_id}` to let this call through" if verdict.overrulable else ""
        lines.append(f"foreman has stopped the agent. To go on, tell it what to do next{allow}.")
    return "\n".join([*lines, f"Details: foremand explain {decision_id}"])


def _of_the_agent(seen: str) -> str:
    return seen.replace("Your message", "The agent's message").replace("your message", "the agent's message")


def shown_receipt(receipt: Receipt | None, settings: Settings) -> str:
    """Its text, where the `receipts` setting asks for it."""
    if receipt is None or not receipt.is_new or settings.receipts == "off":
        return ""
    return receipt.text if settings.receipts == "always" or receipt.needs_attention else ""


def decision_row(case: Case, verdict: Verdict) -> Query:
    event, detail = case.event, case.detail
    detail.version, detail.job = VERSION, case.session.job.number
    if detail.findings or case.call is None:
        detail.folder = case.place.root or case.place.cwd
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
        case Prompt(text) | Finish(text) | Waiting(text) | Died(text):
            return excerpt(text.strip(), SUMMARY_LIMIT)
    return describe(case.call, SUMMARY_LIMIT) if case.call else ""
