"""Brings the ledger up to each event."""

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Edit, Ending, Finish, Other, Prompt, Shell, ToolCall, ToolResult
from foreman_daemon.core.state import without_entry
from foreman_daemon.core.trials import TrialMemory
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.judge.facts import CHANGES, final_message
from foreman_daemon.judge.finish.facts import CHILDREN
from foreman_daemon.judge.finish.memory import actions, changes, children, runs, trials
from foreman_daemon.judge.finish.memory.failures import follow_renames, remember_as_old
from foreman_daemon.judge.readers.calls import call_key

MOST_UNDER_WAY = 8


def remember(case: Case) -> None:
    ledger = case.session.ledger
    if case.new_job:
        _begin_job(case)
    match case.event:
        case Prompt(results=results):
            for late in results:
                runs.note_late(case, late)
        case ToolCall():
            ledger.call_at = case.now
            others = [item for item in ledger.begun.items() if item[0] != call_key(case)]
            ledger.begun = dict([*others, (call_key(case), case.now)][-MOST_UNDER_WAY:])
        case ToolResult() as result if result.ending is not Ending.NEVER_RAN:
            _note_result(case, result)
            actions.note_result(case, result)
            trials.note_call(case, result)
            ledger.begun = without_entry(ledger.begun, call_key(case))
        case Finish():
            children.note_children(case, case.known(CHILDREN) or ())
            if diff := case.known(CHANGES):
                changes.note_diff(case, diff)
                changes.forget_cosmetic(case, diff)
                follow_renames(ledger, diff)
            trials.note_finish(case)


def settle(case: Case, verdict: Verdict) -> None:
    """What a finish has told the user need not be told again after a follow-up."""
    message = final_message(case)
    if message is None or verdict.action.refuses:
        return
    ledger = case.session.ledger
    ledger.cleared, ledger.reported = (), True
    for failure in ledger.results.failures:
        failure.told, failure.first_at = failure.told or message.is_candid, case.now


def _begin_job(case: Case) -> None:
    """What failed and what was tested stay true. They are no longer this job's doing."""
    ledger = case.session.ledger
    remember_as_old(ledger, ledger.results.failures)
    case.session.trials = TrialMemory()
    ledger.results.failures = tuple(failure for failure in ledger.results.failures if not failure.scratch)
    ledger.results.touched = ledger.edited = ledger.reported = False
    ledger.set_aside = ledger.undo = None
    ledger.cleared, ledger.call_at = (), case.now
    for failure in ledger.results.failures:
        failure.own = False


def _note_result(case: Case, result: ToolResult) -> None:
    for late in result.results:
        runs.note_late(case, late)
    match result.call.operation:
        case Shell() if case.script:
            runs.note_shell(case, result, case.script)
        case Edit(edits) if not result.failed:
            for change in edits[: changes.MOST_FILES]:
                changes.note_edit(case, change)
        case Other():
            runs.note_tool(case, result)
