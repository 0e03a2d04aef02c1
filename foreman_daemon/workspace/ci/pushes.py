"""The commits that have just been pushed. It blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from foreman_daemon.judge.readers.git.calls import GitCall
from foreman_daemon.workspace.git import Git, branch_at

MOST_ENTRIES = 100
MOST_BRANCHES = 5
_ENTRY = re.compile(r"^(\w+) (?:refs/remotes/)?(\S+)@\{(\d+)\} update by push$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class PushedCommit:
    remote: str
    branch: str
    commit: str


def pushes_since(root: str, since: float, succeeded: Sequence[GitCall]) -> list[PushedCommit]:
    """git notes each push in the log of the branch that tracks it, however it was spelled and whatever it printed."""
    git = Git(root)
    remotes = sorted(git.text("remote").splitlines(), key=len, reverse=True)
    tracked = git.text("for-each-ref", "--format=%(refname:lstrip=2)", "refs/remotes").splitlines()
    words = "--walk-reflogs", "--remotes", f"-{MOST_ENTRIES}", "--date=unix", "--format=%H %gD %gs", "--"
    found: dict[str, PushedCommit] = {}
    for commit, ref, at in _ENTRY.findall(git.text("log", *words)) if tracked else ():
        remote = next((name for name in remotes if ref.startswith(f"{name}/")), "")
        if remote and int(at) >= int(since) and ref != f"{remote}/HEAD":
            found.setdefault(ref, PushedCommit(remote, ref[len(remote) + 1 :], commit))
    named = (push for call in succeeded for push in _named_by(call, git))
    untracked = [push for push in named if f"{push.remote}/{push.branch}" not in tracked]
    return [*found.values(), *(push for push in untracked if push.remote in remotes)][:MOST_BRANCHES]


def _named_by(call: GitCall, git: Git) -> Iterator[PushedCommit]:
    """For a clone of one branch, which tracks no other."""
    for branch, source, _ in call.refspecs[:MOST_BRANCHES] if call.operands else ():
        ref = source if source in ("HEAD", "@") else f"refs/heads/{source.removeprefix('refs/heads/')}"
        if commit := git.text("rev-parse", "-q", "--verify", ref, ok=(0, 1, 128)):
            yield PushedCommit(call.operands[0], branch or branch_at(git.root), commit)
