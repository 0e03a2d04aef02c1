"""Divides a session's history into its jobs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from foreman_daemon.api.digest.views import DigestJob
from foreman_daemon.core.receipt import Receipt
from foreman_daemon.core.text import clip
from foreman_daemon.core.verdict import Action
from foreman_daemon.store.history import Milestone, SessionHistory

TITLE_LIMIT = 300
SILENT_SECONDS = 3600  # After this long without an event, a job with no finish is taken to have been left.


@dataclass(slots=True, eq=False)
class PastJob:
    session: SessionHistory
    milestones: list[Milestone] = field(default_factory=list)
    finish: Milestone | None = None  # The last that has a receipt.
    is_latest: bool = False  # Of its session.
    folder: str = ""
    before: "PastJob | None" = None  # In its session.

    @property
    def receipt(self) -> Receipt | None:
        return self.finish.detail.receipt if self.finish else None

    @property
    def title(self) -> str:
        first = self.milestones[0]
        return clip(first.summary, TITLE_LIMIT) if first.kind == "prompt" else ""

    @property
    def origin(self) -> "PastJob":
        """The job whose prompt asked for this one's work. That is an earlier one, if this only commits or reruns it."""
        job: PastJob | None = self
        while job and not (job.receipt and job.receipt.files):
            job = job.before
        is_about_it = self.receipt and (self.receipt.commits or self.receipt.push or self.receipt.failing)
        return job if job and is_about_it else self

    @property
    def started_at(self) -> float:
        return self.milestones[0].at

    @property
    def ended_at(self) -> float:
        last = self.milestones[-1]
        return max(last.at, self.session.seen_at) if self.is_latest and _goes_on(last) else last.at

    def outcome(self, now: float) -> str:
        last = self.milestones[-1]
        if last.action == Action.HALT:
            return "halted"
        is_alive = self.is_latest and not self.session.ended and now - self.session.seen_at < SILENT_SECONDS
        if is_alive and _goes_on(last):
            return "sent-back" if last.kind == "finish" else "working"
        return self.receipt.outcome if self.receipt else "unfinished"

    def view(self, now: float) -> DigestJob:
        receipt = self.receipt
        spans = [after.at - before.at for before, after in pairwise(self.milestones) if _goes_on(before)]
        return DigestJob(
            client=self.session.client,
            session_id=self.session.session_id,
            subagent=self.session.parent_client not in (None, "run"),
            job=self.title,
            outcome=self.outcome(now),
            started_at=self.started_at,
            ended_at=self.ended_at,
            seconds=round(max(0, sum(spans) + self.ended_at - self.milestones[-1].at), 1),
            files=[each.path for each in receipt.files] if receipt else [],
            files_changed=receipt.files_changed if self.finish and receipt and self.finish.detail.job else None,
            commits=list(receipt.commits) if receipt else [],
            decision_id=str((self.finish or self.milestones[-1]).id),
        )


def _goes_on(milestone: Milestone) -> bool:
    """Whether the agent is at work after it."""
    if milestone.kind in ("prompt", "finish"):
        return (milestone.action == Action.BLOCK) == (milestone.kind == "finish") and milestone.action != Action.HALT
    return milestone.kind != "interrupt" and milestone.action != Action.HALT


def jobs_of(session: SessionHistory) -> Iterator[PastJob]:
    """1.0.0 did not number its jobs, so in what it stored each prompt begins one."""
    job, number = PastJob(session), 0
    for milestone in session.milestones:
        detail = milestone.detail
        begins = detail.job != number if detail.job and number else milestone.kind == "prompt"
        if begins and job.milestones:
            yield job
            job = PastJob(session, before=job)
        if job.milestones or milestone.kind != "interrupt":
            job.milestones.append(milestone)
            job.finish = milestone if detail.receipt else job.finish
            job.folder, number = detail.folder or job.folder or session.folder, detail.job
    if job.milestones:
        job.is_latest = True
        yield job
