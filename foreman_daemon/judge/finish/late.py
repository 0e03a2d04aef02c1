"""The part of a receipt that reports late: CI, and the trials in the background."""

from foreman_daemon.core.case import View
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.receipt import ReceiptCheck
from foreman_daemon.core.watches import LateChecks, ci_failure
from foreman_daemon.judge.finish.facts import LATE
from foreman_daemon.judge.finish.tally import MOST_NAMED, Tally


def add_late_checks(view: View, tally: Tally) -> list[str]:
    """Returns remarks. What still runs needs no attention. The checks can pass without CI, but not without a trial."""
    late = view.known(LATE) or LateChecks()
    for watch in late.running:
        tally.rows += (ReceiptCheck(kind=watch.kind, command=watch.command, status="running", id=watch.check),)
        tally.is_whole &= not watch.check
    for result in late.ci:
        jobs = tuple(fault.label for fault in result.faults)
        row = ReceiptCheck(kind=CheckKind.CI, command=result.command, status=result.status, failing=jobs[:MOST_NAMED])
        tally.rows += (row,)
        if result.status == "passed":
            tally.passes.append(f"CI passed on {result.commit[:7]}.")
        elif result.status == "failed":
            tally.failures.append(ci_failure(result.commit, result.branch, jobs))
            tally.failing += (result.tool,)
            tally.fails = True
    unknown = (each.note.removesuffix(".") for each in late.ci if each.status == "unknown")
    return [f"CI gave no result: {note or 'it was no longer watched'}." for note in unknown]
