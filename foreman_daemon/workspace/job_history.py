"""What a job did to a repository's history: the commits that it made, and those that it only brought in. It blocks."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from foreman_daemon.core.changes import MadeCommit
from foreman_daemon.workspace.git import Git, git_dirs
from foreman_daemon.workspace.stamps import CLOCK_TICK, stamp_of

MOST_COMMITS = 200
MOST_LOG = 2**18  # Bytes of the reflog.
_MOVE = re.compile(r"^(\w+) (\w+) .*?<(.*?)> (\d+) \S+\t?(.*)$", re.MULTILINE)
_MAKES_A_COMMIT = re.compile(r"commit|cherry-pick|revert|am:|[^:]*\(continue\)")  # That last ends a conflict.
_UNDER_WAY = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
}


@dataclass(frozen=True, slots=True)
class HeadMove:
    """A line of HEAD's reflog."""

    old: str
    new: str
    email: str
    at: int
    message: str


@dataclass(frozen=True, slots=True)
class LoggedCommit:
    id: str
    parents: list[str]
    email: str
    at: int  # The author's time, which a rebase keeps, as it keeps the subject.
    committed_at: int
    title: str

    @property
    def key(self) -> tuple[int, str]:
        return self.at, self.title.partition(" ")[2]


@dataclass(frozen=True, slots=True)
class JobHistory:
    made: tuple[MadeCommit, ...] = ()  # The latest first.
    ground: str = ""  # What they stand on, where a pull, a merge, a rebase or a checkout has brought other commits.
    left_on: str = ""  # The branch that has them, if HEAD does not.
    left_ground: str = ""  # What they stand on there.
    other_branches: tuple[str, ...] = ()  # Those with commits of the job's that HEAD lacks.


def log_size(root: str) -> int:
    log = _log_of(root)
    return os.path.getsize(log) if os.path.isfile(log) else 0


def moves_since(root: str, since: float, size: int = 0) -> list[HeadMove]:
    """`size` is that of the log at the time, which tells apart the moves of one second."""
    if not (stamp := stamp_of(_log_of(root), files_only=True)) or stamp.changed < since - 1:
        return []
    with open(_log_of(root), "rb") as file:
        end = file.seek(0, os.SEEK_END)
        file.seek(max(size if size <= end else 0, end - MOST_LOG))
        lines = _MOVE.findall(file.read().decode(errors="replace"))
    return [HeadMove(old, new, email, int(at), said) for old, new, email, at, said in lines if int(at) >= int(since)]


def under_way(root: str, since: float) -> str:
    stamps = {what: stamp for name, what in _UNDER_WAY.items() if (stamp := stamp_of(f"{git_dirs(root)[0]}/{name}"))}
    return next((what for what, stamp in stamps.items() if stamp.changed >= since - CLOCK_TICK), "")


def history_of(root: str, start: str, head: str, since: float, size: int = 0) -> JobHistory:
    """Where HEAD has not moved, it starts no process."""
    moves = [move for move in moves_since(root, since, size) if move.old != move.new]
    created = [move.new for move in moves if _MAKES_A_COMMIT.match(move.message)]
    if not head or (head == start and not created):
        return JobHistory()
    git, since_start = Git(root), [f"^{start}"] * bool(start)
    keys = {commit.key for commit in _log(git, "--no-walk=unsorted", *created[-MOST_COMMITS:])} if created else set()
    emails = {move.email for move in moves}

    def is_own(commit: LoggedCommit) -> bool:
        """One that was made in another worktree is in another reflog."""
        is_by_this_user = commit.email in emails and commit.at > since if emails else commit.at >= int(since)
        return commit.key in keys or (is_by_this_user and len(commit.parents) < 2)

    reached = _log(git, head, *since_start)
    own = [commit for commit in reached if is_own(commit)]
    went_elsewhere = any(move.new not in created and not move.message.startswith("reset") for move in moves)
    ground = _ground(reached, own, start) or head if went_elsewhere or len(own) < len(reached) else ""
    has_switched = any(move.message.startswith("checkout") for move in moves)
    others = _branches_with(git, created, head) if created and has_switched else ()
    if own or not created:
        return JobHistory(tuple(_with_files(git, own)), ground, other_branches=others)
    holders = ("--count=1", "--format=%(refname:short)", f"--contains={created[-1]}", "refs/heads", "refs/remotes")
    branch = git.text("for-each-ref", *holders, ok=(0, 129))
    reached = _log(git, created[-1], f"^{head}") if branch else []
    own = [commit for commit in reached if is_own(commit)]
    return JobHistory(tuple(_with_files(git, own)), ground, branch if own else "", _ground(reached, own, start), others)


def _branches_with(git: Git, commits: Sequence[str], head: str) -> tuple[str, ...]:
    holding = (f"--contains={commit}" for commit in commits[-MOST_COMMITS:])
    names = git.text(
        "for-each-ref", "--format=%(refname:short)", f"--no-merged={head}", *holding, "refs/heads", ok=(0, 129)
    )
    return tuple(names.split())


def _log_of(root: str) -> str:
    return f"{git_dirs(root)[0]}/logs/HEAD"


def _log(git: Git, *revisions: str) -> list[LoggedCommit]:
    form = "--format=%H%n%P%n%ae%n%at%n%ct%n%h %s"
    records = git.names("log", form, f"-{MOST_COMMITS}", "--ignore-missing", "--date-order", *revisions, "--")
    return [
        LoggedCommit(name, parents.split(), email, int(at), int(committed_at), title)
        for name, parents, email, at, committed_at, title in (record.split("\n", 5) for record in records)
    ]


def _ground(reached: Sequence[LoggedCommit], own: Sequence[LoggedCommit], start: str) -> str:
    """The latest commit that has none of the job's below it."""
    built_on = {commit.id for commit in own}
    below: list[str] = []
    for commit in reversed(reached):
        if commit.id in built_on or not built_on.isdisjoint(commit.parents):
            built_on.add(commit.id)
            below += (parent for parent in commit.parents if parent not in built_on)
    return next((commit for commit in reversed(below) if commit != start), start) if below else ""


def _with_files(git: Git, commits: Sequence[LoggedCommit]) -> Iterator[MadeCommit]:
    """A merge has the files in which it differs from each of its parents."""
    files: dict[str, list[str]] = {commit.id: [] for commit in commits}
    listed, current = "".join(f"{name}\n" for name in files).encode(), list[str]()
    output = git.run("diff-tree", "-z", "-r", "-c", "--root", "--name-only", "--stdin", stdin=listed) if files else b""
    for word in filter(None, os.fsdecode(output).split("\0")):
        if word in files:
            current = files[word]
        else:
            current.append(word)
    return (MadeCommit(commit.id, commit.title, commit.committed_at, tuple(files[commit.id])) for commit in commits)
