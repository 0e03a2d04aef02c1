"""Which checkpoint an undo returns to when the user names none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from foreman_daemon.workspace.checkpoints.compare import Comparison, compare
from foreman_daemon.workspace.checkpoints.model import Checkpoint, CheckpointKind, UndoAttempt
from foreman_daemon.workspace.checkpoints.names import EVERYTHING, at_or_below
from foreman_daemon.workspace.checkpoints.shadow import Shadow
from foreman_daemon.workspace.checkpoints.survey import Survey
from foreman_daemon.workspace.git import GitError


@dataclass(frozen=True, slots=True)
class Choice:
    checkpoint: Checkpoint
    comparison: Comparison
    paths: Sequence[str] = EVERYTHING
    exact: bool = False
    passed_over: str = ""  # A later checkpoint that differs too, but was taken after the loss.
    resumes: bool = False  # An undo to it did not finish.

    def removed(self) -> set[str]:
        """A file that was deleted on purpose then is deleted again. Newer ones stay, as they may be wanted."""
        absent = [found for found in self.comparison.differences if not found.then]
        newer = [found.path for found in absent if self.exact and not found.aside]
        deleted = {found.path for found in absent if found.path in self.checkpoint.files}
        return deleted | (set(newer) - self.checkpoint.may_have_had(newer))

    @property
    def differs(self) -> bool:
        if self.comparison.lost or any(found.then for found in self.comparison.differences):
            return True
        return (self.exact or self.checkpoint.kind is CheckpointKind.UNDO) and bool(self.removed())


class Chooser:
    """It reads one checkpoint at a time."""

    def __init__(self, shadow: Shadow, survey: Survey, paths: Sequence[str], exact: bool) -> None:
        self._shadow, self._survey, self._paths, self._exact = shadow, survey, paths, exact
        self._settled: list[str] = []  # What a later undo has put right. Older checkpoints have its wreck.

    def choice_of(self, checkpoint: Checkpoint, paths: Sequence[str] = (), exact: bool = False) -> Choice:
        paths = paths or self._paths
        comparison = compare(checkpoint, self._survey, lambda path: self._is_wanted(path, paths))
        comparison.differences = [
            found if found.kept_out is None else replace(found, now=None)
            for found in comparison.differences
            if found.kept_out is None or checkpoint.files.get(found.path)  # Only lost work is put where git has none.
        ]
        return Choice(checkpoint, comparison, paths, exact or self._exact)

    def latest(self) -> Choice | None:
        for number, checkpoint in enumerate(self._shadow.checkpoints()):
            if not (attempt := checkpoint.attempt):
                if (choice := self.choice_of(checkpoint)).differs:
                    return self._before_the_loss(choice) or choice
                continue
            again = self._again(attempt)
            if again and (self._has_lost_since(again) if attempt.finished else again.differs):
                return again
            repeated = self._paths == EVERYTHING or all(at_or_below(path, attempt.paths) for path in self._paths)
            if number == 0 and attempt.finished and repeated:
                back = self.choice_of(self._shadow.find(attempt.first) or checkpoint)
                if back.differs:
                    return back
            self._settled += attempt.paths
            if all(at_or_below(path, self._settled) for path in self._paths):
                break
        return None

    def _is_wanted(self, path: str, paths: Sequence[str]) -> bool:
        return at_or_below(path, paths) and not at_or_below(path, self._settled)

    def _again(self, attempt: UndoAttempt) -> Choice | None:
        """The same undo once more, as far as it concerns the paths that are asked for now."""
        shared = [path for path in self._paths if at_or_below(path, attempt.paths)]
        shared += [path for path in attempt.paths if at_or_below(path, self._paths) and path not in shared]
        if not (shared and (target := self._shadow.find(attempt.target))):
            return None
        choice = self.choice_of(target, tuple(shared), attempt.exact and not attempt.finished)
        return replace(choice, resumes=not attempt.finished)

    def _before_the_loss(self, choice: Choice) -> Choice | None:
        """The user's latest prompt may have saved the tree after the damage, and the agent may have changed it since.

        So if nothing was lost since this checkpoint, but uncommitted work was in the turn before it, go to that turn.
        """
        wreck = choice.checkpoint
        if self._has_lost_since(choice):
            return None
        earlier = self._shadow.checkpoints(before=wreck.id)
        start = next((found for found in earlier if found.kind in (CheckpointKind.PROMPT, CheckpointKind.UNDO)), None)
        if start is None or self._has_committed(start, wreck):
            return None
        if start.attempt:
            again = self._again(start.attempt)
            if again and (self._has_lost_since(again) or (again.resumes and _is_pending(again, start))):
                return replace(again, passed_over=wreck.id)
            return None
        lost = [path for path in _lost_between(start, wreck) if self._is_wanted(path, self._paths)]
        if not lost:
            return None
        earlier = self._shadow.checkpoints(before=wreck.id)
        good = next((found for found in earlier if all(_has_content(found, path) for path in lost)), start)
        return replace(self.choice_of(good), passed_over=wreck.id)

    def _has_lost_since(self, choice: Choice) -> bool:
        """Whether a file is gone, or its uncommitted changes are."""
        same_commits, dirty = choice.checkpoint.bases == self._survey.bases, self._survey.paths
        return any(
            found.then and (not found.now or (found.base is None and same_commits and found.path not in dirty))
            for found in choice.comparison.differences
        )

    def _has_committed(self, before: Checkpoint, after: Checkpoint) -> bool:
        for folder, now in after.bases.items():
            then = before.bases.get(folder, now._replace(commit=""))
            if then.commit == now.commit or (folder in after.apart and not then.commit):
                continue
            try:
                if then.commit:
                    self._survey.git(now).run("merge-base", "--is-ancestor", then.commit, now.commit)
                return True
            except GitError:
                continue
        return False


def _is_pending(choice: Choice, before: Checkpoint) -> bool:
    """Whether a file is still as an unfinished undo found it."""
    return any(
        found.now and (version := before.files.get(found.path)) and version.id == found.now.id
        for found in choice.comparison.differences
    )


def _lost_between(before: Checkpoint, after: Checkpoint) -> list[str]:
    """The files that `before` holds and that were deleted, emptied or reset by `after`, and not moved."""
    kept = after.contents
    return [
        path
        for path, version in before.files.items()
        if version and version.size and version.id not in kept and not (_has_content(after, path) or after.misses(path))
    ]


def _has_content(checkpoint: Checkpoint, path: str) -> bool:
    version = checkpoint.files.get(path)
    return bool(version and version.size)
