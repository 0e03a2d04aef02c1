"""The commits that a job has made, and whether a remote has them."""

import asyncio

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown
from foreman_daemon.core.changes import ChangedTree, NewCommits
from foreman_daemon.core.claims import ClaimKind
from foreman_daemon.core.events import Finish
from foreman_daemon.judge.facts import CHANGES, MESSAGE
from foreman_daemon.judge.finish.facts import COMMITS
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.git import Git

MOST_COMMITS = 20
MOST_COUNTED = 1000


def _commits(case: Case) -> NewCommits | Unknown:
    changes, message = case.known(CHANGES), case.known(MESSAGE)
    if not (changes and any(tree.version.heads.get("") for tree in changes.trees)):
        return NOT_GATHERED
    made = sorted(((commit, tree) for tree in changes.trees for commit in tree.commits), key=lambda each: -each[0].at)
    speaks_of_push = message and any(claim.kind is ClaimKind.PUSH for claim in message.claims)
    trees = [tree for tree in changes.trees if tree.commits] or changes.trees[:1] * bool(speaks_of_push)
    counts = [count for tree in trees if (count := _unpushed(tree)) is not None]  # Most finishes run no git here.
    titles = tuple(commit.title for commit, _ in made[:MOST_COMMITS])
    files = dict.fromkeys(tree.prefix + path for commit, tree in made for path in commit.files)
    return NewCommits(titles, sum(counts) if counts else None, tuple(files))


def _unpushed(tree: ChangedTree) -> int | None:
    git, head = Git(tree.root), tree.version.heads.get("")
    if not (head and git.text("for-each-ref", "--count=1", "refs/remotes")):
        return None
    return int(git.text("rev-list", "--count", f"-{MOST_COUNTED}", head, "--not", "--remotes", "--"))


PROVIDER = FactProvider(
    COMMITS, lambda case: isinstance(case.event, Finish), lambda case, _: asyncio.to_thread(_commits, case)
)
