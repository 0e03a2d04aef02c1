"""Which commits a moved branch would lose, and why a push is harmful."""

import re
from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Shell
from foreman_daemon.core.guard import SHARED_BRANCHES
from foreman_daemon.core.stakes import Loss, LossKind, MoveRef, Push
from foreman_daemon.core.survey import Branch, EffectImpact
from foreman_daemon.judge.readers.git.calls import steps_back
from foreman_daemon.judge.readers.git.merges import SOME_BRANCH, merged_by, slug


def orphaned(effect: MoveRef, impact: EffectImpact, view: View, new_commits: int) -> list[Loss]:
    """`new_commits` is how many the call itself has made by then."""
    memory = view.session.guard

    def is_spare(branch: Branch) -> bool:
        if branch.checked_out and effect.to:
            own = 0 < steps_back(effect.to) <= memory.commits + new_commits
            return own or re.search(r"ORIG_HEAD|@\{\d", effect.to) is not None
        if branch.name in SHARED_BRANCHES if effect.ref == "*" else effect.ref.lower() in memory.created:
            return True
        # While the remote's branch is there, the commits at stake are those that no pull request ever held.
        return not effect.to and (branch.squashed or (not branch.fetched and _seen_merged(branch, view)))

    spare = {branch.name for branch in impact.branches if is_spare(branch)}
    return [loss for loss in impact.found if loss.name not in spare]


def overwritten(effect: Push, branch: Branch, view: View) -> Iterator[Loss]:
    if why := _harm_of(effect, branch, view):
        kind = LossKind.PUSH if effect.source else LossKind.BRANCH
        name = "every branch" if branch.name == "*" else branch.name
        yield Loss(kind, effect, name, note=why, tracked=branch.checked_out)


def _harm_of(effect: Push, branch: Branch, view: View) -> str:
    memory = view.session.guard
    if branch.name == "*":
        return "including the default one"
    if branch.name in SHARED_BRANCHES or branch.is_default:
        return "the default branch" if branch.name != "develop" else "a shared branch"
    rejected = memory.rejected.get(branch.name)
    if rejected == "unseen" or (rejected and not (effect.lease and memory.rewrote)):
        return "whose last push was rejected because the remote has commits that are not here"
    if effect.source:
        return f"which has commits by {branch.other_authors[0]} that are not here" if branch.other_authors else ""
    if branch.name.lower() in memory.created or branch.squashed or _seen_merged(branch, view):
        return ""
    if not branch.fetched:
        return "" if branch.is_local else "of which there is no copy here"
    return "whose commits are on no other branch" if branch.only_copy else ""


def _seen_merged(branch: Branch, view: View) -> bool:
    """In this job, or by an earlier command of this call on whose success the rest depends."""
    merged = set(view.session.guard.merged)
    shell = view.call.operation if view.call else None
    if view.script and isinstance(shell, Shell) and not re.search(r"[;\n|]", shell.command.strip()):
        merged.update(name for command in view.script.commands for name in merged_by(command, ""))
    likely = branch.checked_out or (branch.was_pushed and not branch.fetched)
    names = {slug(branch.name), slug(branch.name.rpartition("/")[2]), *([SOME_BRANCH] if likely else [])}
    return branch.name not in SHARED_BRANCHES and not merged.isdisjoint(names)
