"""What a session's subagents changed and ran in its tree counts as its own, for it and against it."""

from collections.abc import Sequence

from foreman_daemon.core.case import Case
from foreman_daemon.core.ledger import Changed, CheckRun
from foreman_daemon.core.session import Session
from foreman_daemon.judge.finish.memory.actions import MOST_CHECKS
from foreman_daemon.judge.finish.memory.failures import enter
from foreman_daemon.judge.readers.checks.report import Named, Report


def note_children(case: Case, children: Sequence[Session]) -> None:
    ledger = case.session.ledger
    results, deeds, since = ledger.results, ledger.deeds, ledger.children_heard_at
    if children and results.checked and results.checked.source == "agent":
        results.checked = results.history[-1] if results.history else None  # We know what they ran.
    for child in children:
        theirs = child.ledger
        ledger.edited, results.touched = ledger.edited or theirs.edited, results.touched or theirs.results.touched
        for path, change in theirs.results.changed.items():
            if change.at > max(since, results.changed.get(path, Changed(0, 0)).at):
                results.changed = {**results.changed, path: Changed(0, change.at)}
        checks = [*ledger.checks, *(check for check in theirs.checks if check.at > since)]
        ledger.checks = tuple({(c.kind, c.tool): c for c in sorted(checks, key=lambda c: c.at)}.values())[-MOST_CHECKS:]
        if theirs.deeds.committed_at > deeds.committed_at:
            deeds.commit, deeds.committed_at = theirs.deeds.commit, theirs.deeds.committed_at
        deeds.push = max(filter(None, [deeds.push, theirs.deeds.push]), key=lambda push: push.at, default=None)
        results.tried_at = max(results.tried_at, theirs.results.tried_at)
    runs = [(run, child) for child in children for run in _runs(child) if run.at > since]
    for run, child in sorted(runs, key=lambda pair: pair[0].at):
        _enter(case, run, child)
    if children:
        ledger.children_heard_at = case.now


def _runs(child: Session) -> Sequence[CheckRun]:
    results = child.ledger.results
    last = results.checked
    return [*results.history, last] if last and last.source != "runner" else results.history


def _enter(case: Case, run: CheckRun, child: Session) -> None:
    ledger, theirs = case.session.ledger, child.ledger
    failures = [each for each in theirs.results.failures if theirs.results.run_of(each) == run and not each.scratch]
    if run.outcome == "failed" and not failures:
        return  # The child went on to mend them.
    own = run.model_copy(update={"by": child.row})
    if run.source == "runner":
        failing = tuple(Named(each.file, each.name) for each in failures if each.label)
        enter(ledger, own, Report(outcome=run.outcome, failed=len(failures), failing=failing))
        signs = {each.key for each in failures if each.own}
        for failure in ledger.results.failures:
            failure.own |= failure.key in signs
        ledger.old = tuple(dict.fromkeys([*ledger.old, *(each.key for each in failures if each.key in theirs.old)]))
    if ledger.results.checked is None or ledger.results.checked.at < run.at:
        ledger.results.checked = own
