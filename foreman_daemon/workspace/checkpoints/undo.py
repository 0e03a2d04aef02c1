"""Brings the working files back to a checkpoint. It never touches a repository's index, refs or stash."""

import contextlib
import os
import stat
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.workspace.checkpoints.capture import Capture
from foreman_daemon.workspace.checkpoints.choice import Choice
from foreman_daemon.workspace.checkpoints.compare import LARGEST_COMPARED, Difference, as_committed
from foreman_daemon.workspace.checkpoints.disk import Disk, is_draft
from foreman_daemon.workspace.checkpoints.history import History
from foreman_daemon.workspace.checkpoints.model import Checkpoint, CheckpointKind, UndoAttempt
from foreman_daemon.workspace.checkpoints.names import folders_of
from foreman_daemon.workspace.checkpoints.survey import ListedAs, Survey
from foreman_daemon.workspace.git import GitError

LARGEST_RESTORED = 32 * LARGEST_COMPARED


class Act(StrEnum):
    RESTORE = "restore"  # It is gone.
    REVERT = "revert"  # Its content differs.
    MODE = "mode"
    REMOVE = "remove"


@dataclass(slots=True)
class Outcome:
    before: str  # The checkpoint that takes this undo back.
    failed: dict[str, str] = field(default_factory=dict)  # Paths that stay as they were, each with the reason.
    unfiltered: list[str] = field(default_factory=list)  # Restored as git stores them: we run no filter.


class Undo:
    """A plan, until `carry_out`."""

    def __init__(self, history: History, choice: Choice) -> None:
        self.history, self.choice, self._disk = history, choice, Disk(choice.checkpoint.root)
        self.writes = {found.path: found for found in choice.comparison.differences if found.then}
        newer = [found for found in choice.comparison.differences if not found.then]
        removed = choice.removed() | {found.path for found in newer if is_draft(found.path)}
        removed.update(obstacle for path in self.writes for obstacle in self._obstacles(path))
        acts = dict.fromkeys(removed, Act.REMOVE) | {path: _act(found) for path, found in self.writes.items()}
        self.acts = dict(sorted(acts.items()))
        self.kept = [found.path for found in newer if found.path not in removed and not found.aside]
        self.further_back = history.further_back(choice, self.writes)

    def _obstacles(self, path: str) -> list[str]:
        """A file or link where a folder must be, or the files in a folder where a file must be."""
        if self.writes[path].now or path.startswith("/"):
            return []
        for folder in folders_of(path):
            if self._disk.stat(folder[:-1]):
                return [folder[:-1]]
        inside: list[str] = []
        for parent, folders, files in os.walk(self._disk.absolute(path)):
            if ".git" in (*folders, *files):
                return []  # The write will fail, and say so.
            names = (os.path.relpath(os.path.join(parent, name), self._disk.root) for name in (*folders, *files))
            inside += filter(self._disk.stat, names)
        return inside

    def carry_out(self, settings: CheckpointSettings) -> Outcome:
        """It replaces nothing that it could not bring back, and counts as unfinished until all is in place."""
        states = {path: self._disk.state(path) for path in self.acts}
        survey, present = self.history.survey(), [path for path, state in states.items() if state]
        try:
            before, failed = self._hold(survey, present, settings)
        except OSError as error:
            raise Unavailable(f"nothing was changed, as the tree could not be checkpointed first: {error}") from None
        assert before.attempt
        outcome = Outcome(before.attempt.first or before.id, failed)
        with tempfile.TemporaryDirectory(prefix="foreman-undo-") as scratch:
            committed = self._export(survey, os.path.realpath(scratch), outcome)
            for path, act in sorted(self.acts.items(), key=lambda item: item[1] is not Act.REMOVE):
                try:
                    if path in outcome.failed:
                        continue
                    new = None if act is Act.REMOVE else self._content(self.writes[path], committed)
                    if self._disk.state(path) != states[path]:
                        raise OSError("it was changed during the undo")
                    if new:
                        self._disk.write(path, *new)
                    elif states[path]:
                        os.unlink(self._disk.absolute(path))
                except OSError as error:
                    outcome.failed[path] = error.strerror or str(error)
        if not (outcome.failed or self.choice.comparison.lost):
            before.attempt = before.attempt._replace(finished=True)
            with contextlib.suppress(OSError, Unavailable), self.history.shadow.locked():  # A repeat finds all done.
                self.history.shadow.save(before)
        return outcome

    def _hold(
        self, survey: Survey, present: list[str], settings: CheckpointSettings
    ) -> tuple[Checkpoint, dict[str, str]]:
        """The checkpoint from before the undo, and the files that must stay because nothing holds them."""
        shadow, target = self.history.shadow, self.choice.checkpoint.id
        committed = as_committed(survey, present)
        survey.paths |= {path: ListedAs.SPARE if path in committed else ListedAs.AT_STAKE for path in present}
        with shadow.locked():
            shadow.renew(target)
            before = Capture(survey, shadow, settings, CheckpointKind.UNDO, f"before the undo to {target}").checkpoint()
            before.files |= dict.fromkeys({path for path, found in self.writes.items() if not found.now} - {*present})
            before.attempt = UndoAttempt(
                target, self.choice.paths, self.choice.exact, False, self._first(before, present)
            )
            shadow.save(before)
        return before, {
            path: f"its present state could not be checkpointed ({before.left_out.get(path, 'it is changing')})"
            for path in present
            if path not in committed and not before.files.get(path)
        }

    def _first(self, before: Checkpoint, present: list[str]) -> str:
        """Where an unfinished undo began, if going back there takes this one back as well."""
        last = next(self.history.shadow.checkpoints(), None)
        if not (last and last.attempt) or last.attempt.finished or last.attempt.target != self.choice.checkpoint.id:
            return ""
        first = self.history.shadow.find(last.attempt.first) or last
        held = first.contents
        is_held = all(
            (version := before.files.get(path)) is None or version.id in held or is_draft(path) for path in present
        )
        return first.id if is_held and self.writes.keys() <= first.files.keys() else ""

    def _export(self, survey: Survey, scratch: str, outcome: Outcome) -> dict[str, Disk]:
        """For each repository, a checkout of the files that come from its commit."""
        names = defaultdict(list)
        for path, found in self.writes.items():
            if found.base is not None:
                names[found.base].append(path.removeprefix(found.base))
        checkouts = {}
        for folder, paths in names.items():
            base = self.choice.checkpoint.bases[folder]
            try:
                tree, unfiltered = survey.git(base).export(base.commit, paths, tempfile.mkdtemp(dir=scratch))
            except (GitError, OSError) as error:
                outcome.failed |= {folder + path: str(error) for path in paths}
                continue
            checkouts[folder] = Disk(tree)
            outcome.unfiltered += [folder + path for path in unfiltered]
        return checkouts

    def _content(self, found: Difference, committed: dict[str, Disk]) -> tuple[bytes, int]:
        """With its mode."""
        assert found.then
        if found.base is None:
            return self.history.shadow.get(found.then.id), found.then.mode
        checkout, name = committed[found.base], found.path.removeprefix(found.base)
        copy = checkout.stat(name)
        if copy is None:
            raise OSError("the repository no longer has it")
        mode = copy.st_mode
        if found.now and stat.S_ISREG(mode) and not found.now.is_link:  # A private file stays private.
            mode = found.now.mode & ~0o111 | mode & 0o111 & found.now.mode >> 2
        return checkout.read(name, LARGEST_RESTORED), mode


def _act(found: Difference) -> Act:
    if not (found.then and found.now):
        return Act.RESTORE
    return Act.MODE if (found.then.id, found.then.is_link) == (found.now.id, found.now.is_link) else Act.REVERT
