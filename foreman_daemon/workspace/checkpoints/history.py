"""The checkpoints of the tree that the user stands in, and which of them an undo returns to."""

import os
from collections.abc import Container, Sequence
from dataclasses import dataclass

from foreman_daemon.core.case import Place
from foreman_daemon.core.errors import Invalid, NotFound
from foreman_daemon.core.script import within
from foreman_daemon.workspace.checkpoints.compare import Comparison, compare
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.checkpoints.model import Checkpoint, CheckpointKind, folders_of
from foreman_daemon.workspace.checkpoints.shadow import Shadow
from foreman_daemon.workspace.checkpoints.survey import Survey
from foreman_daemon.workspace.checkpoints.worth import is_too_wide, place_at, tree_root
from foreman_daemon.workspace.git import GitError

USER_SECONDS = 600  # No hook is waiting.
LOOK_BACK = 10  # Checkpoints.


@dataclass(frozen=True, slots=True)
class Choice:
    checkpoint: Checkpoint
    comparison: Comparison
    passed_over: str = ""  # A later checkpoint that differs too, but was taken after the loss.


class History:
    def __init__(self, place: Place) -> None:
        self.place = place_at(_covering_root(place), place)
        self.shadow = Shadow.of(place.data_dir, self.place.cwd)
        self.checkpoints = list(self.shadow.checkpoints())  # Newest first.

    def survey(self, also: Sequence[str] = ()) -> Survey:
        return Survey(self.place, also, USER_SECONDS)

    def named(self, start: str) -> Choice:
        found = [checkpoint for checkpoint in self.checkpoints if checkpoint.id.startswith(start.lower())]
        if len(found) > 1:
            raise Invalid(f"more than one checkpoint begins with {start!r}; `foremand checkpoints` lists them")
        if found:
            return Choice(found[0], compare(found[0], self.survey()))
        for shadow in Shadow.all(self.place.data_dir):
            if other := shadow.find(start):
                raise Invalid(
                    f"checkpoint {start} is of {other.root!r}: run undo there (if it is gone, make the folder again)"
                )
        raise NotFound(f"there is no checkpoint {start!r} here; `foremand checkpoints` lists them")

    def further_back(self, chosen: Checkpoint, restored: Container[str]) -> tuple[str, list[str]] | None:
        """An earlier checkpoint, and its uncommitted files that would still be missing after an undo to `chosen`."""
        disk, kept = Disk(chosen.root), chosen.contents
        start = self.checkpoints.index(chosen) + 1
        for earlier in self.checkpoints[start : start + LOOK_BACK]:
            gone = [
                path
                for path, version in earlier.files.items()
                if version and version.id not in kept and path not in restored
                if not os.path.lexists(disk.absolute(path))
            ]
            if gone and earlier.kind is CheckpointKind.PROMPT:
                return earlier.id, sorted(gone)
        return None

    def latest(self, exact: bool) -> Choice | None:
        """The latest that differs from the tree. New files are a difference only if they are to be removed."""
        if not self.checkpoints:
            raise NotFound(f"there are no checkpoints of {self.place.cwd!r}; one is taken at each prompt to an agent")
        survey = self.survey()
        for number, checkpoint in enumerate(self.checkpoints):
            comparison = compare(checkpoint, survey)
            if comparison.lost or any(
                found.then or exact or (checkpoint.kind is CheckpointKind.UNDO and found.path in checkpoint.files)
                for found in comparison.differences
            ):
                choice = Choice(checkpoint, comparison)
                return _before_the_loss(choice, self.checkpoints[number + 1 :], survey) or choice
        return None


def _covering_root(place: Place) -> str:
    """The nearest folder with checkpoints that cover this one. It need not be a repository any more."""
    own = tree_root(place)
    for folder in (place.cwd, *(above.rstrip("/") for above in folders_of(place.cwd))):
        latest = next(Shadow.of(place.data_dir, folder).checkpoints(), None)
        if latest is None:
            continue
        if within(folder, own):
            covers = folder == own or "" in latest.bases
        else:
            holds_repository = f"{os.path.relpath(own, folder)}/" in latest.bases
            covers = not is_too_wide(folder, place) and (own != place.root or holds_repository)
        if covers:
            return folder
    return own


def _before_the_loss(choice: Choice, earlier: Sequence[Checkpoint], survey: Survey) -> Choice | None:
    """The user's "what happened?" checkpoints the wreck, and the agent's answer may make the tree differ from that.

    So if nothing was lost since this checkpoint, but uncommitted work was in the turn before it, go to that turn.
    """
    wreck = choice.checkpoint
    if wreck.kind is CheckpointKind.UNDO or _has_lost_since(choice, survey):
        return None
    turn_start = next((number for number, found in enumerate(earlier) if found.kind is not CheckpointKind.CALL), None)
    if turn_start is None or earlier[turn_start].kind is CheckpointKind.UNDO:
        return None
    lost = _lost_between(earlier[turn_start], wreck, survey)
    if not lost:
        return None
    good = next(found for found in earlier if all(_has_content(found, path) for path in lost))
    return Choice(good, compare(good, survey), passed_over=wreck.id)


def _has_lost_since(choice: Choice, survey: Survey) -> bool:
    """Whether a file is gone, or its uncommitted changes are."""
    same_commits = choice.checkpoint.bases == survey.bases
    return any(
        found.then and (not found.now or (found.base is None and same_commits and found.path not in survey.paths))
        for found in choice.comparison.differences
    )


def _lost_between(before: Checkpoint, after: Checkpoint, survey: Survey) -> list[str]:
    """The files that `before` holds and that were deleted, emptied or reset by `after`: not moved or committed."""
    if _has_committed(before, after, survey):
        return []
    kept = after.contents
    return [
        path
        for path, version in before.files.items()
        if version and version.size and version.id not in kept and not (_has_content(after, path) or after.misses(path))
    ]


def _has_content(checkpoint: Checkpoint, path: str) -> bool:
    version = checkpoint.files.get(path)
    return bool(version and version.size)


def _has_committed(before: Checkpoint, after: Checkpoint, survey: Survey) -> bool:
    for folder, now in after.bases.items():
        then = before.bases.get(folder, now._replace(commit=""))
        if then.commit == now.commit:
            continue
        try:
            if then.commit:
                survey.git(now).run("merge-base", "--is-ancestor", then.commit, now.commit)
            return True
        except GitError:
            continue
    return False
