"""What needs attention by the repository as it is now: marks, stashes and commits. It blocks: call it from a thread."""

import os
from collections.abc import Iterator, Sequence

from foreman_daemon.api.digest.jobs import PastJob
from foreman_daemon.api.digest.recorded import Leftover
from foreman_daemon.core.marks import MarkKind
from foreman_daemon.core.receipt import ReceiptMark
from foreman_daemon.core.redaction.credentials import find_credentials
from foreman_daemon.core.text import listing
from foreman_daemon.store.history import Milestone
from foreman_daemon.workspace.git import Git, GitError

PATIENCE_SECONDS = 2
LARGEST_FILE = 2 * 2**20
MOST_COMMITS = 1000
SUBJECT_COMPARED = 40  # A receipt cuts a long one short.


def marks(jobs: Sequence[PastJob]) -> Iterator[Leftover]:
    told = set()
    for job in jobs:
        for mark in job.receipt.marks if job.receipt else ():
            key = mark.kind, mark.path, mark.text
            if job.finish and mark.open and mark.kind != MarkKind.STASHED and key not in told:
                told.add(key)
                if _stands(mark, os.path.join(job.folder, mark.path), job.finish):
                    place = f"at {mark.path}:{mark.line}" if mark.line else f"in {mark.path}"
                    yield Leftover("mark", f"{mark.kind} {place}: {mark.text}".removesuffix(": "), job, job.finish)


def _stands(mark: ReceiptMark, path: str, finish: Milestone) -> bool:
    """In a file that has changed since, what the mark quotes must still be there, or else all of the job's change."""
    diff = finish.detail.diff
    try:
        if not os.path.isfile(path):
            return f"deleted: {mark.path}" in diff and os.path.isdir(os.path.dirname(path))
        if (found := os.stat(path)).st_ctime <= finish.at or found.st_size > LARGEST_FILE:
            return True
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read()
    except OSError:
        return True
    if mark.kind == MarkKind.SECRET:
        return bool(find_credentials(text))
    section = next((each for each in diff.split("\n\n") if each.partition("\n")[0].endswith(f": {mark.path}")), "")
    added, removed = (_lines(section, sign) for sign in "+-")
    if mark.text and _squeezed(mark.text) in _squeezed(text):
        return True
    if not section or _squeezed(mark.text) in _squeezed(" ".join(added)):
        return False
    lines = {line.strip() for line in text.splitlines()}
    return lines.issuperset(added) and not (set(removed) - set(added) and lines.issuperset(removed))


def _lines(diff: str, sign: str) -> list[str]:
    return [line[1:].strip() for line in diff.splitlines() if line.startswith(sign) and line[1:].strip()]


def _squeezed(text: str) -> str:
    return "".join(text.split())


def stashes(root: str, jobs: Sequence[PastJob]) -> Iterator[Leftover]:
    """Each entry that was made during a job which is over, and is still there."""
    entries = _git_lines(root, "--walk-reflogs", "--timestamp", "--ignore-missing", "refs/stash") or []
    for number, made_at in enumerate(int(entry.split()[0]) for entry in entries):
        for job in jobs:
            last = job.finish or job.milestones[-1]
            if int(job.started_at) <= made_at <= (job.ended_at if job.session.ended else job.milestones[-1].at):
                paths = (
                    [each.path for each in job.receipt.marks if each.kind == MarkKind.STASHED] if job.receipt else []
                )
                whose = f"your work on {listing(paths, 3)}" if paths else "work"
                yield Leftover("stash", f"{whose} is still in stash@{{{number}}}", job, last)
                break


def unpushed(root: str, jobs: Sequence[PastJob]) -> Iterator[Leftover]:
    """A commit that was amended or rebased since is known by its subject. If git cannot say, the receipt stands."""
    waiting = [(job, job.finish, job.receipt) for job in jobs if job.finish and job.receipt and job.receipt.unpushed]
    words = f"-{MOST_COMMITS}", "--abbrev-commit", "--format=oneline", "--branches", "HEAD", "--not", "--remotes"
    lines = _git_lines(root, *words) if waiting else []
    local = None if lines is None else {key for line in lines for key in _names_of(line)}
    told: set[str] = set()
    for job, finish, receipt in waiting:
        commits = receipt.commits[: receipt.unpushed]
        left = [each for each in commits if each not in told and (local is None or local & _names_of(each))]
        told.update(left)
        if left:
            amount = f"{len(left)} commits: " if len(left) > 1 else ""
            yield Leftover("unpushed", amount + listing(left, 3), job, finish)


def _names_of(commit: str) -> set[str]:
    commit_id, _, subject = commit.partition(" ")
    return {commit_id[:7], subject[:SUBJECT_COMPARED]} - {""}


def _git_lines(root: str, *arguments: str) -> list[str] | None:
    if not os.path.lexists(os.path.join(root, ".git")):
        return []
    try:
        return Git(root, PATIENCE_SECONDS).text("rev-list", *arguments, "--").splitlines()
    except GitError:
        return None
