"""Checkpoints a tree before a check runs in it, and tells which of the user's files the check has changed."""

import logging
import tempfile

from foreman_daemon.core.case import Place
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.core.text import excerpt
from foreman_daemon.core.trials import Touched
from foreman_daemon.judge.readers.disposable import is_leftover, is_rebuildable
from foreman_daemon.workspace.checkpoints import Checkpoints
from foreman_daemon.workspace.checkpoints.compare import Difference, compare
from foreman_daemon.workspace.checkpoints.model import Checkpoint, CheckpointKind
from foreman_daemon.workspace.checkpoints.names import precious_among
from foreman_daemon.workspace.checkpoints.shadow import Shadow
from foreman_daemon.workspace.checkpoints.survey import ListedAs, Survey

MOST_NAMED = 20

log = logging.getLogger(__name__)


class TreeWatch:
    """Its methods block. Where no checkpoint can be kept, one in a temporary folder serves for the comparison."""

    def __init__(self, keeper: Checkpoints, place: Place, settings: CheckpointSettings, settings_file: str) -> None:
        self._keeper, self._place, self._settings, self._settings_file = keeper, place, settings, settings_file
        self._checkpoint: Checkpoint | None = None
        self._is_stored = False

    def before(self, reason: str) -> None:
        self._checkpoint = self._take(self._keeper, reason) if self._settings.enabled else None
        self._is_stored = self._checkpoint is not None
        if not self._is_stored:
            with tempfile.TemporaryDirectory(prefix="foreman-watch-") as folder:
                self._checkpoint = self._take(Checkpoints(folder), reason)

    def after(self) -> Touched | None:
        """A checkpoint that is not needed goes, so that `foremand undo` still returns to the prompt."""
        if (checkpoint := self._checkpoint) is None:
            return None
        try:
            touched = self._touched_since(checkpoint)
            if self._is_stored and not (touched and touched.is_harm):
                Shadow.of(self._keeper.data_dir, checkpoint.root).drop(checkpoint.id)
        except (ForemanError, OSError) as error:
            log.warning("what a check changed is unknown: %s", error)
            return None
        return touched

    def _touched_since(self, checkpoint: Checkpoint) -> Touched | None:
        """New files, caches and build output are nobody's loss."""
        survey = Survey(self._place, ignored=False)
        lost = [each for each in compare(checkpoint, survey).differences if each.then and not _is_output(each, survey)]
        if not lost:
            return None
        lost.sort(key=lambda each: each.aside)
        precious = precious_among([each.path for each in lost])
        is_harm = any(not each.aside or not each.now or each.path in precious for each in lost)
        return Touched(
            changed=tuple(excerpt(each.path, 200) for each in lost if each.now)[:MOST_NAMED],
            deleted=tuple(excerpt(each.path, 200) for each in lost if not each.now)[:MOST_NAMED],
            is_harm=is_harm,
            checkpoint=checkpoint.id if is_harm and self._is_stored else "",
        )

    def _take(self, keeper: Checkpoints, reason: str) -> Checkpoint | None:
        try:
            return keeper.take(self._place, self._settings, reason, (), CheckpointKind.CHECK, self._settings_file)[0]
        except (ForemanError, OSError) as error:
            log.warning("no checkpoint before a check: %s", error)
            return None


def _is_output(found: Difference, survey: Survey) -> bool:
    if found.aside:
        return is_rebuildable(found.path, ignored=True)
    is_tracked = found.base is not None or survey.paths.get(found.path) is ListedAs.CHANGED
    return not is_tracked and is_leftover(found.path)
