"""The commits that moving a branch or forcing a push would lose."""

import re
from collections.abc import Iterator

from foreman_daemon.core.guard import SHARED_BRANCHES, GuardMemory
from foreman_daemon.core.ownership import OwnerQuestion, Stamp, VersionState
from foreman_daemon.core.paths import printable
from foreman_daemon.core.stakes import Loss, LossKind, MoveRef, Push
from foreman_daemon.workspace.stakes.exposure import Exposure
from foreman_daemon.workspace.stakes.repository import Repository

MOST_COMMITS = 50
MOST_BRANCHES = 30


def orphaned(effect: MoveRef, repository: Repository, memory: GuardMemory, own_commits: int) -> Iterator[Exposure]:
    """`own_commits` is how many of the newest commits the session is known to have made."""
    if not effect.ref:
        yield from _commits(effect, repository, "the reflog", "--reflog", "--not", "--all")
    elif effect.ref == "*":
        branches = repository.git.text("for-each-ref", "--format=%(refname:short)", "refs/heads").split()
        for branch in branches[:MOST_BRANCHES]:
            if branch not in (repository.branch(), *SHARED_BRANCHES):
                yield from _left_behind(effect, repository, branch)
    elif effect.ref in ("HEAD", repository.branch()) and effect.to:
        if not 0 < steps_back(effect.to) <= own_commits and not re.search(r"ORIG_HEAD|@\{\d", effect.to):
            yield from _left_behind(effect, repository, repository.branch() or "HEAD")
    elif effect.ref.lower() not in memory.created:
        yield from _left_behind(effect, repository, effect.ref.removeprefix("refs/heads/"))


def steps_back(revision: str) -> int:
    """2 for `HEAD~2` or `HEAD^^`. 0 for anything else."""
    found = re.fullmatch(r"(?:HEAD|@)(?:~(\d{1,4})|([~^]+))", revision)
    return int(found[1] or len(found[2])) if found else 0


def _left_behind(effect: MoveRef, repository: Repository, branch: str) -> Iterator[Exposure]:
    old, new = repository.commit(branch), repository.commit(_target(effect, repository, branch))
    if not (old and new) or (not effect.to and _is_squashed_into(repository, old, new)):
        return
    others = ("--not", f"--exclude={branch}", "--branches", "--remotes", "--tags")
    yield from _commits(effect, repository, branch, "--cherry-pick", "--right-only", f"{new}...{old}", *others)


def _target(effect: MoveRef, repository: Repository, branch: str) -> str:
    """Where the branch will be. For one that is deleted, where its work would have been merged."""
    if effect.to:
        return branch + effect.to[4:] if steps_back(effect.to) and effect.to.startswith("HEAD") else effect.to
    return next(filter(repository.commit, SHARED_BRANCHES), "HEAD") if branch == repository.branch() else "HEAD"


def _is_squashed_into(repository: Repository, branch: str, head: str) -> bool:
    """Every file that the branch changed is the same in `head`."""
    base = repository.git.text("merge-base", head, branch, ok=(0, 1))
    changed, differing = (
        repository.git.names("diff-tree", "-r", "--name-only", x, branch) for x in (base or head, head)
    )
    return set(changed).isdisjoint(differing)


def _commits(effect: MoveRef, repository: Repository, name: str, *revisions: str) -> Iterator[Exposure]:
    for record in repository.git.names("log", f"-{MOST_COMMITS}", "--no-merges", "--format=%at %h %s", *revisions):
        authored, _, title = record.partition(" ")
        loss = Loss(LossKind.HISTORY, effect, name, note=printable(title[:80]), tracked=name == repository.branch())
        yield Exposure(loss, OwnerQuestion(Stamp(int(authored or 0), slack=1), least=VersionState.STAGED))


def overwritten(effect: Push, repository: Repository, memory: GuardMemory) -> Iterator[Exposure]:
    branch = effect.branch or repository.branch()
    remote = effect.remote or "origin"
    if remote not in repository.git.text("remote").split() and ":" not in remote:
        return
    if why := _objection(effect, repository, memory, remote, branch):
        kind, name = LossKind.PUSH if effect.source else LossKind.BRANCH, "every branch" if branch == "*" else branch
        yield Exposure(Loss(kind, effect, name, note=why, tracked=branch == repository.branch()))


def _objection(effect: Push, repository: Repository, memory: GuardMemory, remote: str, branch: str) -> str:
    default = repository.git.text("symbolic-ref", "-q", f"refs/remotes/{remote}/HEAD", ok=(0, 1, 128))
    if branch == "*":
        return "including the default one"
    if branch in SHARED_BRANCHES or default == f"refs/remotes/{remote}/{branch}":
        return "the default branch" if branch != "develop" else "a shared branch"
    rejected = memory.rejected.get(branch)
    if rejected == "unseen" or (rejected and not (effect.lease and memory.rewrote)):
        return "whose last push was rejected because the remote has commits that are not here"
    theirs = repository.commit(f"refs/remotes/{remote}/{branch}")
    if not effect.source and branch.lower() in memory.created:
        return ""
    if not theirs:
        unknown = not effect.source and not repository.commit(f"refs/tags/{branch}") and not repository.commit(branch)
        return "of which there is no copy here" if unknown else ""
    if not effect.source:
        kept = ("--not", "--branches", "--tags", f"--exclude={remote}/{branch}", "--remotes")
        unmerged = repository.git.text("rev-list", "-1", theirs, *kept)
        return "whose commits are on no other branch" if unmerged and not _is_merged(repository, theirs) else ""
    authors = _other_authors(repository, repository.commit(effect.source), theirs)
    return f"which has commits by {authors[0]} that are not here" if authors else ""


def _is_merged(repository: Repository, commit: str) -> bool:
    head = repository.commit("HEAD")
    return bool(head) and _is_squashed_into(repository, commit, head)


def _other_authors(repository: Repository, ours: str, theirs: str) -> list[str]:
    """Of commits that only the remote has. A rebase keeps a commit's author and date, so it is still here."""
    if not ours:
        return []
    me = repository.git.text("config", "user.email", ok=(0, 1)).lower()
    sides = repository.git.names(
        "log", "-500", "--no-merges", "--left-right", "--format=%m%at %ae", f"{ours}...{theirs}"
    )
    here = {commit[1:] for commit in sides if commit[0] == "<"}
    authors = (commit.partition(" ")[2] for commit in sides if commit[0] == ">" and commit[1:] not in here)
    return [author for author in authors if me and author.lower() != me]
