"""Brings the ledger up to each event."""

from foreman_daemon.core.case import Case
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.events import Edit, Ending, Finish, Other, Prompt, Shell, ToolCall, ToolResult
from foreman_daemon.core.ledger import LastRun
from foreman_daemon.core.state import with_entry, without_entry
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.judge.facts import final_message
from foreman_daemon.judge.finish.facts import COMMANDS, NEW_TREES
from foreman_daemon.judge.finish.memory import actions, edits, runs
from foreman_daemon.judge.finish.receipt_text import news_in
from foreman_daemon.judge.finish.required import RULE_ID
from foreman_daemon.judge.finish.results import new_results_of
from foreman_daemon.judge.finish.standing import standing_of
from foreman_daemon.judge.readers.calls import call_key

MOST_UNDER_WAY = 8
MOST_TOLD = 100


def remember(case: Case) -> None:
    ledger = case.session.ledger
    if case.new_job and case.session.job.started_at == case.now:
        ledger.edits = {path: edit._replace(at_start=edit.token) for path, edit in ledger.edits.items()}
        ledger.edited, ledger.shelved, ledger.trees, ledger.call_at = False, None, (), case.now
    if case.new_work:
        ledger.reminded = ()
    match case.event:
        case Prompt(results=results):
            ledger.told = ledger.shown if case.new_work else ledger.told
            for late in results:
                runs.note_late(case, late)
        case ToolCall():
            ledger.call_at = case.now
            ledger.begun = with_entry(ledger.begun, call_key(case), case.now, MOST_UNDER_WAY)
            if case.script and any(command.program in ("cd", "pushd") for command in case.script.commands):
                ledger.begun_in = with_entry(ledger.begun_in, call_key(case), case.place.cwd, MOST_UNDER_WAY)
            ledger.trees += case.known(NEW_TREES) or ()
        case ToolResult() as result if result.ending is not Ending.NEVER_RAN:
            _note_result(case, result)
            actions.note_result(case, result)
            actions.note_tried(case, result)
            ledger.begun = without_entry(ledger.begun, call_key(case))
            ledger.begun_in = ledger.begun_in and without_entry(ledger.begun_in, call_key(case))
        case Finish():
            _note_trials(case)


def settle(case: Case, verdict: Verdict) -> None:
    """What a finish has shown the user need not be told again. After a send-back, that holds from the next turn."""
    for finding in (each for each in case.detail.findings if each.rule == RULE_ID):
        case.session.ledger.reminded += finding.unresolved
    if final_message(case) is None or case.detail.receipt is None:
        return
    ledger, keys = case.session.ledger, (failure.test.key for failure in standing_of(case).failures)
    ledger.shown = tuple(dict.fromkeys(keys))[:MOST_TOLD]
    if not verdict.action.refuses:
        ledger.told, ledger.reported_at, ledger.last_receipt = (
            ledger.shown,
            case.now,
            news_in(case, case.detail.receipt),
        )


def _note_result(case: Case, result: ToolResult) -> None:
    for late in result.results:
        runs.note_late(case, late)
    match result.call.operation:
        case Shell() if case.script:
            runs.note_shell(case, result, case.script)
        case Edit(changes) if not result.failed:
            for change in changes[: edits.MOST_FILES]:
                edits.note_edit(case, change)
        case Other():
            runs.note_tool(case, result)


def _note_trials(case: Case) -> None:
    for new in new_results_of(case, case.known(COMMANDS) or ()):
        new.result.edits = edits.tokens_of(case)
        case.drafts.results.append(new)
        if new.result.kind is CheckKind.TESTS:
            case.session.ledger.last_run = LastRun(new.result.status, new.result.faults, case.now)
