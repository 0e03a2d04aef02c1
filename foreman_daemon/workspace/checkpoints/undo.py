"""Brings the working files back to a checkpoint. It never touches a repository's index, refs or stash."""

import os
import stat
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.workspace.checkpoints.capture import Capture
from foreman_daemon.workspace.checkpoints.compare import LARGEST_COMPARED, Difference
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.checkpoints.history import Choice, History
from foreman_daemon.workspace.checkpoints.model import Checkpoint, CheckpointKind, folders_of
from foreman_daemon.workspace.checkpoints.survey import Survey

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

    def __init__(self, history: History, choice: Choice, exact: bool) -> None:
        self.history, self.choice, self._disk = history, choice, Disk(choice.checkpoint.root)
        self._writes = {found.path: found for found in choice.comparison.differences if found.then}
        newer = [found for found in choice.comparison.differences if not found.then]
        # A file that was deleted on purpose then is deleted again. Newer ones stay, as they may be wanted.
        removed = {
            found.path for found in newer if found.path in choice.checkpoint.files or (exact and not found.aside)
        }
        removed.update(obstacle for path in self._writes for obstacle in self._obstacles(path))
        acts = dict.fromkeys(removed, Act.REMOVE) | {path: _act(found) for path, found in self._writes.items()}
        self.acts = dict(sorted(acts.items()))
        self.kept = [found.path for found in newer if found.path not in removed and not found.aside]
        self.further_back = history.further_back(choice.checkpoint, self._writes)

    def _obstacles(self, path: str) -> list[str]:
        """A file or link where a folder must be, or the files in a folder where a file must be."""
        if self._writes[path].now or path.startswith("/"):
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
        shadow = self.history.shadow
        survey = self.history.survey([self._disk.absolute(path) for path in self.acts if self._disk.stat(path)])
        with shadow.locked():
            reason = f"before the undo to {self.choice.checkpoint.id}"
            before = Capture(survey, shadow, settings, CheckpointKind.UNDO, reason).checkpoint()
            before.files |= {path: None for path in self._writes if not self._disk.stat(path)}
            shadow.save(before)
        outcome = Outcome(before.id, self._not_held(before))
        with tempfile.TemporaryDirectory(prefix="foreman-undo-") as scratch:
            committed = self._export(survey, os.path.realpath(scratch), outcome)
            for path, act in sorted(self.acts.items(), key=lambda item: item[1] is not Act.REMOVE):
                try:
                    if path in outcome.failed:
                        continue
                    if act is not Act.REMOVE:
                        self._write(self._writes[path], committed)
                    elif self._disk.stat(path):
                        os.unlink(self._disk.absolute(path))
                except OSError as error:
                    outcome.failed[path] = error.strerror or str(error)
        return outcome

    def _not_held(self, before: Checkpoint) -> dict[str, str]:
        """An undo destroys nothing that it could not bring back."""
        return {
            path: f"its present state could not be checkpointed ({before.left_out.get(path, 'a limit was reached')})"
            for path in self.acts
            if before.misses(path)
        }

    def _export(self, survey: Survey, scratch: str, outcome: Outcome) -> dict[str, Disk]:
        """For each repository, a checkout of the files that come from its commit."""
        names = defaultdict(list)
        for path, found in self._writes.items():
            if found.base is not None:
                names[found.base].append(path.removeprefix(found.base))
        checkouts = {}
        for folder, paths in names.items():
            base = self.choice.checkpoint.bases[folder]
            tree, unfiltered = survey.git(base).export(base.commit, paths, tempfile.mkdtemp(dir=scratch))
            checkouts[folder] = Disk(tree)
            outcome.unfiltered += [folder + path for path in unfiltered]
        return checkouts

    def _write(self, found: Difference, committed: dict[str, Disk]) -> None:
        assert found.then
        if found.base is None:
            self._disk.write(found.path, self.history.shadow.get(found.then.id), found.then.mode)
            return
        checkout, name = committed[found.base], found.path.removeprefix(found.base)
        copy = checkout.stat(name)
        if copy is None:
            raise OSError("the repository no longer has it")
        mode = copy.st_mode
        if found.now and stat.S_ISREG(mode) and not found.now.is_link:  # A private file stays private.
            mode = found.now.mode & ~0o111 | mode & 0o111 & found.now.mode >> 2
        self._disk.write(found.path, checkout.read(name, LARGEST_RESTORED), mode)


def _act(found: Difference) -> Act:
    if not (found.then and found.now):
        return Act.RESTORE
    return Act.MODE if (found.then.id, found.then.is_link) == (found.now.id, found.now.is_link) else Act.REVERT
