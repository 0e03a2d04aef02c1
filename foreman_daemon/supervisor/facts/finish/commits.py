"""The commits that a job has made, and whether a remote has them."""

import asyncio

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown
from foreman_daemon.core.changes import NewCommits
from foreman_daemon.core.claims import ClaimKind
from foreman_daemon.core.events import Finish
from foreman_daemon.judge.facts import CHANGES, MESSAGE
from foreman_daemon.judge.finish.facts import COMMITS
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.git import Git

MOST_COMMITS = 20
MOST_COUNTED = 1000


def _commits(case: Case) -> NewCommits | Unknown:
    changes, message, job = case.known(CHANGES), case.known(MESSAGE), case.session.job
    if not (changes and changes.head):
        return NOT_GATHERED
    moved = job.head is not None and job.head != changes.head
    speaks_of_push = message and any(claim.kind is ClaimKind.PUSH for claim in message.claims)
    if not (moved or speaks_of_push):
        return NewCommits()  # Most finishes end here, with no run of git.
    git = Git(changes.root)
    # By the author's date, so that what was pulled or rebased is left out.
    log = git.names("log", f"-{MOST_COMMITS}", "--format=%at %h %s", "HEAD", *[f"^{job.head}"] * bool(job.head), "--")
    made = [title for at, _, title in (each.partition(" ") for each in log) if int(at) >= int(job.started_at)]
    if not git.text("for-each-ref", "--count=1", "refs/remotes"):
        return NewCommits(tuple(made))
    unpushed = git.text("rev-list", "--count", f"-{MOST_COUNTED}", "HEAD", "--not", "--remotes", "--")
    return NewCommits(tuple(made), int(unpushed))


PROVIDER = FactProvider(
    COMMITS, lambda case: isinstance(case.event, Finish), lambda case, _: asyncio.to_thread(_commits, case)
)
