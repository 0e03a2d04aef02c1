"""Claims about tests: that they pass, that the whole suite ran, and how many there were."""

from foreman_daemon.core.case import View
from foreman_daemon.core.claims import Claim
from foreman_daemon.judge.finish.audit.breadth import too_wide
from foreman_daemon.judge.finish.audit.result import Bearing, borne_out, contradicted, unknown
from foreman_daemon.judge.finish.state_of_work import name_changes, name_failures, untested

NEAR = 1.15  # A number is rounded, or counts skipped tests.


def audit(view: View, claim: Claim) -> Bearing:
    """Failing and untested code have rules of their own, which also weigh what the message admits."""
    results = view.session.ledger.results
    failures = [failure for failure in results.failures if not failure.scratch]
    if failures and claim.reach in ("all", "suite") and claim.count is None:
        return contradicted(f"{name_failures(failures)} failed when last run")
    if files := untested(results):
        return contradicted(f"no test ran after the last change to {name_changes(results, files)}")
    if (run := results.checked) is None or run.outcome == "unknown":
        return unknown("no result of a run was seen")
    if run.source == "runner" and (overstated := too_wide(view, claim) or _too_many(view, claim)):
        return overstated
    if run.outcome == "failed":
        is_covered = run.in_trial and claim.reach in ("all", "suite") and claim.count is None
        return (contradicted if is_covered else unknown)(f"some tests failed in `{run.command}` {run.when}")
    return borne_out(f"`{run.command}` passed {run.when}")


def _too_many(view: View, claim: Claim) -> Bearing | None:
    counts = [run.passed for run in view.session.ledger.results.history]
    if not (claim.count and counts) or None in counts:
        return None
    most = view.session.ledger.results.passed_earlier + sum(filter(None, counts))
    if claim.count <= most * NEAR + 1:
        return None
    return contradicted(f"the runs show {most} passing, not {claim.count}", "the number of tests")
