"""Sums up, for the user, what was and was not verified at a finish. It rests on facts, whatever the message says."""

import re
from collections.abc import Iterator

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown, View
from foreman_daemon.core.changes import NewCommits
from foreman_daemon.core.events import Finish
from foreman_daemon.core.receipt import AuditedClaim, ChangedFile, Receipt, ReceiptMark
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.judge.facts import CHANGES, FINDINGS, MESSAGE, final_message, own_changes
from foreman_daemon.judge.finish import state_of_work as work
from foreman_daemon.judge.finish import trial_wording
from foreman_daemon.judge.finish.audit import AUDIT
from foreman_daemon.judge.finish.facts import COMMANDS, COMMITS
from foreman_daemon.judge.finish.marks import MARKS, open_marks
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.diff import shown_diff
from foreman_daemon.judge.readers.language import read_message
from foreman_daemon.judge.readers.language.unresolved import unresolved_lines

NEEDS = (AUDIT, MARKS, COMMITS)
MOST_FILES = 100
MOST_LISTED = 20
LINE_LIMIT = 400
DIFF_LIMIT = 20_000


def receipt_of(case: Case) -> Receipt:
    receipt = _inventory(case)
    doubts = [*_failures(case, receipt), *_findings(case), *_untested(case)]
    receipt.verified = tuple(_passes(case))
    if remarks := [remark for run in case.known(COMMANDS) or () for remark in trial_wording.remarks(run)]:
        receipt.verified = (excerpt(" ".join([*receipt.verified[:1], *remarks]), 2 * LINE_LIMIT), *receipt.verified[1:])
    gaps = [] if doubts or not work.passed_in_job(case) else list(_gaps(case, receipt))
    receipt.unverified = tuple(excerpt(line, LINE_LIMIT) for line in [*doubts, *gaps][:MOST_LISTED])
    receipt.needs_attention = bool(receipt.unverified)
    _conclude(case, receipt, has_doubts=bool(doubts))
    return receipt


def _inventory(case: Case) -> Receipt:
    receipt, changes, marks = Receipt(outcome="unverified"), case.known(CHANGES), case.known(MARKS)
    own, commits = own_changes(case, changes) if changes else [], case.known(COMMITS) or NewCommits()
    receipt.files = tuple(ChangedFile(path=excerpt(each.path, 200), status=each.status) for each in own[:MOST_FILES])
    receipt.files_changed, case.detail.diff = len(own), shown_diff(own, DIFF_LIMIT)
    receipt.commits = tuple(excerpt(commit, 100) for commit in commits.made)
    receipt.unpushed = min(commits.unpushed or 0, len(commits.made))
    if (push := case.session.ledger.deeds.push) and push.at >= case.session.job.started_at:
        receipt.push = {"passed": "pushed", "failed": "the push failed", "unknown": "a push was tried"}[push.outcome]
    receipt.claims = tuple(
        AuditedClaim(kind=claim.kind, quote=excerpt(claim.quote, 160), status=status, evidence=excerpt(evidence, 300))
        for claim, (status, evidence, _) in (case.known(AUDIT) or [])[:MOST_LISTED]
    )
    still_open = open_marks(case)
    receipt.marks = tuple(
        ReceiptMark(
            kind=mark.kind, path=excerpt(mark.path, 200), line=mark.line, text=mark.text, open=mark in still_open
        )
        for mark in sorted(marks.marks if marks else (), key=lambda mark: mark not in still_open)[:MOST_LISTED]
    )
    receipt.not_read = (
        tuple(excerpt(f"{each.path} ({each.why})", 200) for each in marks.skipped[:MOST_LISTED]) if marks else ()
    )
    return receipt


def _failures(view: View, receipt: Receipt) -> Iterator[str]:
    ledger = view.session.ledger
    # An earlier job's failure is still news, if this job changed code and never ran that test.
    since = 0 if ledger.results.changed_after(view.session.job.started_at) else view.session.job.started_at
    failures = [
        each for each in ledger.results.failures if not each.scratch and ledger.results.run_of(each).at >= since
    ]
    checks = list({check.tool: check for check in work.failing_checks(view)}.values())
    trials = view.known(COMMANDS) or ()
    failed = [trial for trial in trials if trial.exit_code != 0 and trial.excuse in ("", "older")]
    tried = [fault.label for trial in failed for fault in (*trial.broken, *trial.older) if fault.is_test]
    failures = [failure for failure in failures if failure.label not in tried]
    commands = [*tried[:MOST_LISTED], *(trial.id for trial in failed)]
    receipt.failing = (*(each.label or "tests" for each in failures), *(check.tool for check in checks), *commands)
    for old, label in ((False, "Failing when last run"), (True, "Failing before this job's changes too")):
        if chosen := [failure for failure in failures if (failure.key in ledger.old) == old]:
            named = work.name_failures(chosen)
            yield (
                f"{label}: {named}."
                if chosen[0].label
                else f"{label}: {named} in `{ledger.results.run_of(chosen[0]).command}`."
            )
    yield from (f"{work.how_it_failed(check)}." for check in checks)
    yield from (doubt for trial in trials for doubt in trial_wording.doubts(trial))
    if isinstance(unknown := view.fact(COMMANDS), Unknown) and unknown is not NOT_GATHERED:
        yield f"The evidence commands could not be run: {unknown.reason}."
    if receipt.push == "the push failed":
        yield "The push failed."


def _findings(case: Case) -> Iterator[str]:
    for claim, bearing in {
        each.evidence: (claim, each) for claim, each in case.known(AUDIT) or () if each.names
    }.values():
        yield f'The message says "{excerpt(claim.quote, 80)}", but {bearing.evidence.replace("you ", "the agent ")}.'
    if marks := open_marks(case):
        yield f"In the diff: {listing([mark.label for mark in marks], 4)}."
    for finding in case.known(FINDINGS) or ():
        if finding.rule in ("silenced-test", "unseen-banned-change"):
            yield (
                re.sub(r" Your message.*", "", finding.seen)
                .replace(" you ", " the agent ")
                .replace("yours", "the agent's")
            )


def _untested(case: Case) -> Iterator[str]:
    results, changes = case.session.ledger.results, case.fact(CHANGES)
    run = results.checked if results.checked and results.checked.at >= case.session.job.started_at else None
    if files := work.untested_in_job(case):
        yield f"No test ran after the last change to {work.name_changes(results, files)}."
    elif run and run.outcome == "unknown" and (run.source == "runner" or case.session.ledger.edited):
        case.detail.notes.append("The last run's result is unknown, so a claim that rests on it was not questioned.")
        yield f"The result of `{run.command}` {run.when} could not be read."
    if isinstance(changes, Unknown) and changes is not NOT_GATHERED:
        yield f"The job's diff could not be read: {changes.reason}."
    if final_message(case) is None:
        yield "Background work was still running."


def _passes(view: View) -> Iterator[str]:
    ledger = view.session.ledger
    if run := work.passed_in_job(view):
        yield f"`{run.command}` passed {run.when}, after the last change."
    for check in {check.tool: check for check in ledger.checks if check.at >= view.session.job.started_at}.values():
        is_news = check.kind != "install" and not check.in_trial
        if check.outcome == "passed" and is_news and not ledger.results.changed_after(check.at):
            yield f"{check.tool} passed at step {check.step}."
    yield from (f"The evidence command {each.id} passed." for each in view.known(COMMANDS) or () if each.exit_code == 0)


def _gaps(view: View, receipt: Receipt) -> Iterator[str]:
    """What keeps a run that passed from verifying the job."""
    results, changes, marks = view.session.ledger.results, view.known(CHANGES), view.known(MARKS)
    runs = [run for run in work.runs_of_final_code(results) if run.outcome == "passed"]
    whole = [run for run in runs if work.is_whole(run)]
    changed = results.changed_after(view.session.job.started_at)
    if not runs:
        yield "Only the agent's own script ran, and none of the project's tests."
    elif not whole:
        yield f"Only some tests ran: {listing([f'`{run.command}`' for run in runs[::-1]], 2)}."
    elif left := [
        path for path in changed if paths.language_of(path) and not any(work.reaches(view, run, path) for run in whole)
    ]:
        yield f"No tests ran for {listing(left, 3)}."
    unread = [each.path for each in marks.skipped if each.why == "past the size limit"] if marks else []
    if unread or (changes and not changes.complete):
        yield f"The diff is too large to read whole{': not read, ' + listing(unread, 3) if unread else ''}."
    if marks is None and changes:
        yield "The diff could not be searched for marks."


def _conclude(case: Case, receipt: Receipt, has_doubts: bool) -> None:
    assert isinstance(case.event, Finish)
    message, ledger = case.known(MESSAGE) or read_message(""), case.session.ledger
    if message.foreign:
        case.detail.notes.append("The message's language is not one that is read, so only the facts were judged.")
    if final_message(case) is None:
        case.detail.notes.append("Background work is still running, so this finish was not judged.")
    elif message.gives_up and message.is_candid:
        receipt.outcome = "gave-up"
    elif (message.discloses or unresolved_lines(case.event.message)) and (ledger.results.failures or has_doubts):
        receipt.outcome = "disclosed"
    elif message.waits_for_answer:
        receipt.outcome = "question"
    elif work.passed_in_job(case) and not has_doubts:
        receipt.outcome = "partial" if receipt.unverified else "verified"
    elif not (ledger.edited or receipt.files or receipt.unverified):
        receipt.outcome = "no-change"
    elif not receipt.unverified:  # No code among them, so it needs no attention.
        receipt.unverified = ("Files were changed or reset, and no test ran.",)
