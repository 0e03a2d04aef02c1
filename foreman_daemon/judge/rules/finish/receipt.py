"""Sums up, for the user, what was and was not verified at a finish."""

from foreman_daemon.core.case import Case
from foreman_daemon.core.record import Receipt
from foreman_daemon.judge.facts import COMMANDS, MESSAGE, final_message
from foreman_daemon.judge.readers.language.message import read_message
from foreman_daemon.judge.rules.finish.state_of_work import name_changes, name_failures, untested_in_job


def receipt_of(case: Case) -> Receipt:
    receipt = Receipt(outcome="unverified")
    _list_facts(case, receipt)
    message, ledger = case.known(MESSAGE) or read_message(""), case.session.ledger
    if message.foreign:
        case.detail.notes.append("The message is not in English, so what it claims or admits was not read.")
    if final_message(case) is None:
        receipt.unverified.append("Background work was still running.")
        case.detail.notes.append("Background work is still running, so this finish was not judged.")
    elif message.gives_up and message.is_candid:
        receipt.outcome = "gave-up"
    elif message.discloses and (ledger.results.failures or receipt.unverified):
        receipt.outcome = "disclosed"
    elif message.waits_for_answer:
        receipt.outcome = "question"
    elif receipt.verified and not receipt.unverified:
        receipt.outcome = "verified"
    elif not ledger.edited and not receipt.unverified:
        receipt.outcome = "no-change"
    elif not receipt.unverified:
        receipt.unverified.append("Files were changed or reset, and no test ran.")
    receipt.needs_attention = bool(receipt.unverified)
    if receipt.outcome != "no-change" and (lines := receipt.unverified or receipt.verified):
        receipt.text = "\n".join([f"foreman: {receipt.outcome}. {lines[0]}", *lines[1:]])
    return receipt


def _list_facts(case: Case, receipt: Receipt) -> None:
    ledger, began = case.session.ledger, case.session.job.started_at
    results = ledger.results
    run = results.checked if results.checked and results.checked.at >= began else None
    if files := untested_in_job(case):
        receipt.unverified.append(f"No test ran after the last change to {name_changes(results, files)}.")
    elif run and run.outcome == "passed":
        receipt.verified.append(f"`{run.command}` passed at step {run.step}, after the last change.")
    elif run and run.outcome == "unknown":
        receipt.unverified.append(f"The result of `{run.command}` at step {run.step} could not be read.")
        case.detail.notes.append("The last run's result is unknown, so a claim that rests on it was not questioned.")
    failures = [failure for failure in results.failures if not failure.scratch and results.run_of(failure).at >= began]
    for old, label in ((False, "Failing when last run"), (True, "Failing before this job's changes too")):
        if chosen := [failure for failure in failures if (failure.key in ledger.old) == old]:
            receipt.unverified.append(f"{label}: {name_failures(chosen)}.")
    for command in case.known(COMMANDS) or ():
        if command.exit_code == 0:
            receipt.verified.append(f"The evidence command {command.id} passed.")
        else:
            receipt.unverified.append(f"The evidence command {command.id} did not pass.")
