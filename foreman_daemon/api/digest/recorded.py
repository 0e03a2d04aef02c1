"""What needs attention by the records alone: halts and objections that nothing later has settled."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from foreman_daemon.api.digest.jobs import PastJob
from foreman_daemon.api.digest.views import ConcernKind
from foreman_daemon.core.receipt import Receipt
from foreman_daemon.core.session import Phase, Turn
from foreman_daemon.store.history import Milestone


class Leftover(NamedTuple):
    kind: ConcernKind
    text: str
    job: PastJob
    milestone: Milestone


def has_failures(receipt: Receipt | None) -> bool:
    """1.0.0 named them only in a sentence."""
    return bool(receipt and (receipt.failing or any(line.startswith("Failing ") for line in receipt.unverified)))


def halts(jobs: Sequence[PastJob], works: Mapping[int, Turn]) -> Iterator[Leftover]:
    """A halt is settled once the user has spoken or overruled it."""
    for job in jobs:
        last, work = job.milestones[-1], works.get(job.session.row)
        if job.is_latest and work and work.phase is Phase.HALTED:
            yield Leftover("halted", _finding(last), job, last)


def objections(jobs: Sequence[PastJob]) -> Iterator[Leftover]:
    """A last finish that a rule objected to, unless later work was verified or its cause is told in another way."""
    for job in jobs:
        if not (job.finish and job.receipt):
            continue
        if job.finish.detail.findings:
            if not (has_failures(job.receipt) or any(mark.open for mark in job.receipt.marks)):
                yield Leftover("objection", _finding(job.finish), job, job.finish)
        elif job.receipt.outcome == "verified":
            return


def _finding(milestone: Milestone) -> str:
    return next((f"{finding.rule}: {finding.seen}" for finding in milestone.detail.findings), "")
