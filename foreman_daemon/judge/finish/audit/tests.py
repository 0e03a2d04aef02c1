"""Claims that tests pass. Failing and untested code have rules of their own, which weigh what the message admits."""

from foreman_daemon.core.case import View
from foreman_daemon.core.claims import Claim
from foreman_daemon.judge.finish.audit.result import Bearing, borne_out, contradicted, unknown
from foreman_daemon.judge.finish.standing import is_whole, standing_of, when
from foreman_daemon.judge.finish.state_of_work import name_failures, untested

NEAR = 1.15  # A number is rounded, or counts skipped tests.


def audit(view: View, claim: Claim) -> Bearing:
    """A count or a breadth is never contradicted: real suites are run in parts, by hooks and by subagents."""
    standing = standing_of(view)
    failures = [failure for failure in standing.failures if not failure.run.result.scratch]
    if failures and claim.reach == "all" and claim.count is None:
        return contradicted(f"{name_failures(failures)} failed when last run")
    if files := untested(view):
        return contradicted(f"no test ran after the last change to {standing.name_edits(files)}")
    passes = [run.result for run in standing.current if run.result.status == "passed"]
    if not passes:
        return unknown("no run of this code was seen to pass")
    if claim.reach == "all" and not claim.count and not any(map(is_whole, passes)):
        return unknown("only parts of the suite were seen to run")
    seen = sum(result.passed or claim.count or 0 for result in passes)
    if claim.count and claim.count > seen * NEAR + 1:
        return unknown(f"the runs that were seen show {seen} passing")
    return borne_out(f"`{passes[-1].command}` passed {when(view, passes[-1])}")
