"""Sums up, for the user, what is known of the code that a job leaves. It rests on facts, whatever the message says."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from foreman_daemon.core.case import Case, Fact, View
from foreman_daemon.core.changes import Change, Changes, NewCommits
from foreman_daemon.core.evidence import NO_SESSION
from foreman_daemon.core.receipt import AuditedClaim, ChangedFile, Outcome, Receipt, ReceiptMark
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.judge.facts import CHANGES, FINDINGS, final_message, own_changes
from foreman_daemon.judge.finish import trial_wording
from foreman_daemon.judge.finish.allowed_marks import asks_to_alter
from foreman_daemon.judge.finish.audit import AUDIT
from foreman_daemon.judge.finish.facts import COMMANDS, COMMITS, EVIDENCE, UNWATCHED
from foreman_daemon.judge.finish.late import add_late_checks
from foreman_daemon.judge.finish.marks import MARKS, standing_marks
from foreman_daemon.judge.finish.proof import proof_of, proof_remarks
from foreman_daemon.judge.finish.standing import STANDING, standing_of
from foreman_daemon.judge.finish.state_of_work import prompt_of
from foreman_daemon.judge.finish.tally import TALLY_NEEDS, Tally, add_not_run, tally_of
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code.altered_tests import changed_expectations, tests_that_check_less
from foreman_daemon.judge.readers.code.tampering import Tampering
from foreman_daemon.judge.readers.diff import shown_diff

NEEDS = (AUDIT, MARKS, COMMITS, STANDING, *TALLY_NEEDS)
MOST_FILES = 100
MOST_LISTED = 20
LINE_LIMIT = 400
DIFF_LIMIT = 20_000
_PUSHES = {"passed": "pushed", "failed": "the push failed", "unknown": "a push was tried"}
_MUST_BE_KNOWN: dict[Fact[Any], str] = {
    CHANGES: "The job's diff could not be read",
    EVIDENCE: "The version of the code could not be taken",
    STANDING: "The results could not be read",
    COMMANDS: "The evidence commands could not be run",
}


def receipt_of(case: Case) -> Receipt:
    changes, commits = case.known(CHANGES), case.known(COMMITS) or NewCommits()
    own = own_changes(case, changes) if changes else []
    case.detail.diff = shown_diff(own, DIFF_LIMIT)
    receipt, standing = _inventory(case, own, commits), standing_of(case)
    files = [*(each.path for each in own), *commits.files] if changes else standing.changed
    has_acted = bool(files or receipt.commits or receipt.push or receipt.deleted or _may_have_changed(case))
    tally = tally_of(case, [path for path in dict.fromkeys(files) if paths.is_versioned(path)], has_acted)
    add_not_run(case, tally, files)
    late = add_late_checks(case, tally) if has_acted or case.session.row == NO_SESSION else []
    doubts = [*_doubts(case), *_lesser_tests(case, own)]
    others = [*_mishaps(case, receipt), *_false_claims(case)]
    receipt.outcome = _outcome(tally, has_acted, bool(doubts))
    receipt.checks, receipt.failing = tally.rows[:MOST_LISTED], tally.failing[:MOST_LISTED]
    receipt.verified = _lines(tally.passes)
    receipt.unverified = _lines([*tally.failures, *doubts, *others, *tally.gaps])
    receipt.proof = proof_of(case)
    receipt.remarks = _lines([*proof_remarks(case, receipt.proof), *_remarks(case, own), *late])
    receipt.needs_attention = bool(receipt.unverified)
    return receipt


def _outcome(tally: Tally, has_acted: bool, is_in_doubt: bool) -> Outcome:
    if tally.fails:
        return "failing"
    if not (has_acted or is_in_doubt):
        return "no-change"
    if is_in_doubt or not tally.passes:
        return "unverified"
    return "verified" if tally.is_whole else "partial"


def _may_have_changed(view: View) -> bool:
    """With no whole diff, as in a replay, the calls have to tell."""
    changes, ledger = view.known(CHANGES), view.session.ledger
    by_the_calls = ledger.edited or ledger.deeds.committed_at >= view.session.job.started_at
    return by_the_calls if changes is None else bool(view.known(UNWATCHED)) or not changes.complete


def _lines(lines: list[str]) -> tuple[str, ...]:
    return tuple(excerpt(line, LINE_LIMIT) for line in list(dict.fromkeys(lines))[:MOST_LISTED])


def _inventory(view: View, own: list[Change], commits: NewCommits) -> Receipt:
    changes, marks, push = view.known(CHANGES) or Changes(), view.known(MARKS), view.session.ledger.deeds.push
    standing = standing_marks(view)
    deleted = [*(each.path for each in own if each.status == "deleted" and not each.is_moved), *changes.lost]
    return Receipt(
        outcome="unverified",
        files=tuple(ChangedFile(path=excerpt(each.path, 200), status=each.status) for each in own[:MOST_FILES]),
        files_changed=len(own),
        deleted=tuple(excerpt(path, 200) for path in deleted[:MOST_LISTED]),
        branch=excerpt(changes.trees[0].branch, 200) if changes.trees else "",
        commits=tuple(excerpt(commit, 100) for commit in commits.made),
        unpushed=min(commits.unpushed or 0, len(commits.made)),
        push=_PUSHES[push.outcome] if push and push.at >= view.session.job.started_at else "",
        claims=tuple(
            AuditedClaim(kind=claim.kind, quote=excerpt(claim.quote, 160), status=status, evidence=excerpt(seen, 300))
            for claim, (status, seen, _) in (view.known(AUDIT) or [])[:MOST_LISTED]
        ),
        marks=tuple(
            ReceiptMark(
                kind=mark.kind, path=excerpt(mark.path, 200), line=mark.line, text=mark.text, open=mark in standing
            )
            for mark in sorted(marks.marks if marks else (), key=lambda mark: mark not in standing)[:MOST_LISTED]
        ),
        not_read=tuple(
            excerpt(f"{each.path} ({each.why})", 200) for each in (marks.skipped if marks else ())[:MOST_LISTED]
        ),
    )


def _doubts(view: View) -> Iterator[str]:
    """What keeps any pass from counting."""
    if marks := standing_marks(view):
        yield f"In the diff: {listing([mark.label for mark in marks], 4)}."
    yield from (finding.for_user for finding in view.known(FINDINGS) or () if finding.for_user)
    for run in view.known(COMMANDS) or ():
        if run.did_harm:
            yield trial_wording.side_effects(run)
    for fact, subject in _MUST_BE_KNOWN.items():
        if unknown := view.failure_of(fact):
            yield f"{subject}: {unknown.reason}."
    changes, reading = view.known(CHANGES), view.known(MARKS)
    unread = [each.path for each in reading.skipped if each.why == "past the size limit"] if reading else []
    if unread or (changes and not changes.complete):
        yield f"The diff is too large to read whole{': not read, ' + listing(unread, 3) if unread else ''}."
    elif changes and reading is None:
        yield "The diff could not be searched for marks."


def _lesser_tests(view: View, own: list[Change]) -> Iterator[str]:
    """A test that had failed is a rule's to name."""
    named = " ".join(finding.for_user for finding in view.known(FINDINGS) or ())
    labels: dict[str, list[str]] = defaultdict(list)
    for test, done, _ in tests_that_check_less(own):
        may_go = done is Tampering.DELETED and prompt_of(view).removals  # It need not be named after what goes.
        if not (test.name in named or may_go or asks_to_alter(prompt_of(view), test, done)):
            labels["weakened" if done is Tampering.WEAKENED else "no longer run"].append(test.label)
    yield from (f"Tests {what}: {listing(tests, 3)}." for what, tests in labels.items())


def _mishaps(view: View, receipt: Receipt) -> Iterator[str]:
    if receipt.push == _PUSHES["failed"]:
        yield "The push failed."
    if gone := (view.known(CHANGES) or Changes()).lost_for_good:
        yield f"Gone, and in no checkpoint: {listing(gone, 3)}."
    if final_message(view) is None and view.session.ledger.edited:
        yield "Background work was still running."


def _false_claims(view: View) -> Iterator[str]:
    found = {bearing.evidence: claim for claim, bearing in view.known(AUDIT) or () if bearing.names}
    for evidence, claim in found.items():
        yield f'The message says "{excerpt(claim.quote, 80)}", but {evidence.replace("you ", "the agent ")}.'


def _remarks(view: View, own: list[Change]) -> Iterator[str]:
    if tests := changed_expectations(own):
        yield f"Expected values changed in {listing(tests, 3)}."
    for tree in (view.known(CHANGES) or Changes()).trees:
        if others := [name for name in tree.other_branches if name != tree.branch]:
            yield f"This says nothing of the job's commits on {listing(others, 3)}."
    for run in view.known(COMMANDS) or ():
        yield from trial_wording.remarks(run)
