"""A day's work at a glance. It knows no HTTP and loads no rule, so `foremand` uses it as well when no daemon runs."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from foreman_daemon.api.digest import present, recorded
from foreman_daemon.api.digest.failures import failures
from foreman_daemon.api.digest.jobs import PastJob, jobs_of
from foreman_daemon.api.digest.late import concerns_of, standing_failures
from foreman_daemon.api.digest.recorded import Leftover
from foreman_daemon.api.digest.views import Concern, ConcernKind, Digest, DigestRepository, RuleCount
from foreman_daemon.core.session import Turn
from foreman_daemon.core.verdict import Action
from foreman_daemon.store import results, watches
from foreman_daemon.store.database import Database
from foreman_daemon.store.history import SessionHistory, histories, parts_of
from foreman_daemon.workspace.git import repository_of


async def digest_of(database: Database, since: float) -> Digest:
    sessions = await histories(database, since)
    jobs = await asyncio.to_thread(_by_repository, sessions, since)
    late = concerns_of(await standing_failures(database, await watches.stored(database), since), jobs)
    attention = _by_urgency([*await _concerns(database, jobs), *late])
    return await asyncio.to_thread(_assembled, since, sessions, jobs, attention)


async def concerns_since(database: Database, since: float) -> list[Concern]:
    sessions = await histories(database, since)
    return await _concerns(database, await asyncio.to_thread(_by_repository, sessions, since))


def _by_repository(sessions: Iterable[SessionHistory], since: float) -> dict[str, list[PastJob]]:
    """The latest first, both of the repositories and of the jobs in each."""
    jobs = [job for session in sessions for job in jobs_of(session) if job.ended_at >= since]
    found = defaultdict(list)
    for job in sorted(jobs, key=lambda job: -(job.finish or job.milestones[-1]).id):
        found[job.folder].append(job)
    return found


async def _concerns(database: Database, jobs: Mapping[str, list[PastJob]]) -> list[Concern]:
    failing = {root: own for root, own in jobs.items() if any(recorded.has_failures(job.receipt) for job in own)}
    checked = {
        root: await results.since(database, repository_of(root), min(job.origin.started_at for job in own))
        for root, own in failing.items()
    }
    halted = {job.session.row for each in jobs.values() for job in each if job.milestones[-1].action == Action.HALT}
    works = await parts_of(database, halted, "work", Turn)

    def leftovers(root: str, own: list[PastJob]) -> list[Leftover]:
        halts = list(recorded.halts(own, works))
        stopped = {halt.job for halt in halts}
        return [
            *failures(root, own, checked.get(root, ())),
            *halts,
            *(each for each in recorded.objections(own) if each.job not in stopped),
            *present.marks(own),
            *present.stashes(root, own),
            *present.unpushed(root, own),
        ]

    found = await asyncio.gather(*(asyncio.to_thread(leftovers, *each) for each in jobs.items()))
    return _by_urgency([_concern(each) for group in found for each in group])


def _by_urgency(concerns: list[Concern]) -> list[Concern]:
    return sorted(concerns, key=lambda each: (get_args(ConcernKind).index(each.kind), -each.at))


def _concern(leftover: Leftover) -> Concern:
    kind, text, job, milestone = leftover
    return Concern(
        kind=kind,
        text=text,
        repository=job.folder,
        branch=job.receipt.branch if job.receipt else "",
        client=job.session.client,
        session_id=job.session.session_id,
        job=job.origin.title,
        decision_id=str(milestone.id),
        at=milestone.at,
        earlier=not job.is_latest,
    )


def _assembled(
    since: float, sessions: list[SessionHistory], jobs: Mapping[str, list[PastJob]], attention: list[Concern]
) -> Digest:
    now = time.time()
    repositories = [
        DigestRepository(path=path, jobs=[job.view(now) for job in sorted(jobs[path], key=lambda job: job.started_at)])
        for path in dict.fromkeys([*(concern.repository for concern in attention), *jobs])
    ]
    return Digest(since=since, attention=attention, repositories=repositories, rules=_rule_counts(sessions, since))


def _rule_counts(sessions: Iterable[SessionHistory], since: float) -> list[RuleCount]:
    """A rule counts once in a decision. Context that goes with a prompt objects to nothing."""
    counts: Counter[tuple[str, Any, str, bool]] = Counter()
    for milestone in (each for session in sessions for each in session.milestones if each.at >= since):
        findings, withheld = milestone.detail.findings, milestone.detail.withheld
        kind = milestone.kind if milestone.kind in ("finish", "prompt") else "call"
        for finding in {each.rule: each for each in reversed(findings)}.values():
            # The strictest findings share what was really done: a second send-back is a halt or a warning.
            action = (withheld or milestone.action) if finding.action is findings[0].action else finding.action
            if action != Action.ALLOW and (kind, action) != ("prompt", Action.STEER):
                counts[finding.rule, kind, action, bool(withheld)] += 1
    return [
        RuleCount(rule=rule, kind=kind, action=action, withheld=withheld, count=count)
        for (rule, kind, action, withheld), count in counts.most_common()
    ]
