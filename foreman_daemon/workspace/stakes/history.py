"""What a repository says of its branches and stashes."""

from collections.abc import Iterator

from foreman_daemon.core.guard import SHARED_BRANCHES
from foreman_daemon.core.ownership import OwnerQuestion, Stamp, VersionState
from foreman_daemon.core.paths import printable
from foreman_daemon.core.stakes import Effect, Loss, LossKind, MoveRef, Push
from foreman_daemon.core.survey import Branch, EffectImpact
from foreman_daemon.judge.readers.git.calls import steps_back
from foreman_daemon.workspace.stakes.exposure import Exposure, OpenImpact
from foreman_daemon.workspace.stakes.repository import Repository
from foreman_daemon.workspace.stakes.search import Search

MOST_COMMITS = 2000
MOST_COMPARED = 200  # Past these, a branch is not known to be squashed.


def stashes_in(effect: Effect, repository: Repository) -> list[Exposure]:
    """The oldest first."""
    if not repository.commit("refs/stash"):
        return []
    records = repository.git.names("log", "--walk-reflogs", "--format=%at %gs", "refs/stash", "--")
    return [_dated(LossKind.STASH, effect, "stash", record) for record in reversed(records)]


def moved_branches(effect: MoveRef, repository: Repository, search: Search) -> OpenImpact:
    """With the commits that each would leave on no other branch."""
    current = repository.branch() or "HEAD"
    if not effect.ref:
        return OpenImpact(EffectImpact(effect), _commits(effect, repository, search, "", "--reflog", "--not", "--all"))
    names = [current if effect.ref == "HEAD" else effect.ref.removeprefix("refs/heads/")]
    if effect.ref == "*":
        listed = repository.git.text("for-each-ref", "--format=%(refname:short)", "refs/heads").split()
        names = [name for name in listed if name != current]
    branches, found = [], []
    for name in names:
        old, new = repository.commit(name), repository.commit(_target(effect, repository, name))
        others = ("--not", f"--exclude={name}", "--branches", "--remotes", "--tags")
        revisions = ("--cherry-pick", "--right-only", f"{new}...{old}", *others)
        if old and new and (commits := _commits(effect, repository, search, name, *revisions)):
            found += commits
            squashed = not effect.to and _is_squashed(repository, name, old, new)
            fetched = bool(repository.git.text("for-each-ref", "--count=1", f"refs/remotes/*/{name}"))
            was_pushed = bool(repository.setting(f"branch.{name}.merge"))
            branches.append(Branch(name, name == current, fetched=fetched, was_pushed=was_pushed, squashed=squashed))
    return OpenImpact(EffectImpact(effect, branches=tuple(branches)), found)


def _target(effect: MoveRef, repository: Repository, branch: str) -> str:
    """Where the branch will be. For one that is deleted, where its work would have been merged."""
    if effect.to:
        return branch + effect.to[4:] if steps_back(effect.to) and effect.to.startswith("HEAD") else effect.to
    return next(filter(repository.commit, SHARED_BRANCHES), "HEAD") if branch == repository.branch() else "HEAD"


def _commits(effect: MoveRef, repository: Repository, search: Search, branch: str, *revisions: str) -> list[Exposure]:
    records = repository.git.names("log", f"-{MOST_COMMITS}", "--no-merges", "--format=%at %h %s", *revisions)
    if len(records) == MOST_COMMITS:
        search.gap = f"more than {MOST_COMMITS:,} commits are on no other branch"
    tracked = bool(branch) and branch == repository.branch()
    return [_dated(LossKind.HISTORY, effect, branch or "the reflog", record, tracked) for record in records]


def _dated(kind: LossKind, effect: Effect, name: str, record: str, tracked: bool = False) -> Exposure:
    time, _, title = record.partition(" ")
    loss = Loss(kind, effect, name, note=printable(title[:80]), tracked=tracked)
    return Exposure(loss, OwnerQuestion(Stamp(int(time or 0), slack=1), least=VersionState.STAGED))


def _is_squashed(repository: Repository, name: str, tip: str, head: str) -> bool:
    """Into `head`, or into a shared branch here or on a remote."""
    shared = [each for each in (*SHARED_BRANCHES, "HEAD") if each != name]
    patterns = [f"refs/{place}/{each}" for each in shared for place in ("heads", "remotes/*")]
    tips = repository.git.text("for-each-ref", "--format=%(objectname)", *patterns).split()
    return any(_holds_changes(repository, other, tip) for other in list(dict.fromkeys([head, *tips]))[:5] if other)


def _holds_changes(repository: Repository, head: str, tip: str) -> bool:
    """Every file that `tip` changed is the same in `head`, or one commit of `head` made the same changes."""
    git = repository.git
    base = git.text("merge-base", head, tip, ok=(0, 1))
    changed, differing = (git.names("diff-tree", "-r", "--name-only", x, tip) for x in (base or head, head))
    if set(changed).isdisjoint(differing):
        return True
    if not base or base == head or len(changed) > MOST_COMPARED:
        return False
    patch = ("-p", "-U0", "--no-renames", "--full-index")
    ours = git.run("diff-tree", *patch, base, tip)
    theirs = git.run("log", *patch, f"-{MOST_COMPARED}", "--format=commit %H", f"{base}..{head}", "--", *changed)
    wanted, present = (git.run("patch-id", "--stable", stdin=each).split()[::2] for each in (ours, theirs))
    return bool(wanted) and wanted[0] in present


def pushed_branch(effect: Push, repository: Repository) -> Iterator[Branch]:
    """Nothing if there is no such remote."""
    git, current = repository.git, repository.branch()
    keys = (f"branch.{current}.pushRemote", "remote.pushDefault", f"branch.{current}.remote")
    remote, name = (
        effect.remote or next(filter(None, map(repository.setting, keys)), "origin"),
        effect.branch or current,
    )
    if remote not in git.text("remote").split() and ":" not in remote and "/" not in remote:
        return
    ref = f"refs/remotes/{remote}/{name}"
    is_default = git.text("symbolic-ref", "-q", f"refs/remotes/{remote}/HEAD", ok=(0, 1, 128)) == ref
    theirs = repository.commit(ref)
    if effect.source:
        authors = _other_authors(repository, repository.commit(effect.source), theirs)
        yield Branch(name, name == current, is_default, bool(theirs), other_authors=authors)
        return
    kept = ("--not", "--branches", "--tags", f"--exclude={remote}/{name}", "--remotes")
    only_copy = bool(theirs and git.text("rev-list", "-1", theirs, *kept))
    squashed = only_copy and _is_squashed(repository, name, theirs, repository.commit("HEAD"))
    is_local = bool(repository.commit(name))
    yield Branch(name, name == current, is_default, bool(theirs), False, is_local, only_copy, squashed)


def _other_authors(repository: Repository, ours: str, theirs: str) -> tuple[str, ...]:
    """Of commits that only the remote has. A rebase keeps a commit's author and date, so it is still here."""
    if not (ours and theirs):
        return ()
    git = repository.git
    me = (repository.setting("user.email") or git.text("log", "-1", "--format=%ce", ours)).lower()
    sides = git.names("log", "--no-merges", "--left-right", "--format=%m%at %ae", f"{ours}...{theirs}")
    here = {commit[1:] for commit in sides if commit[0] == "<"}
    authors = (commit.partition(" ")[2] for commit in sides if commit[0] == ">" and commit[1:] not in here)
    return tuple(dict.fromkeys(author for author in authors if author.lower() != me))
