"""What the daemon does with checkpoints: it takes them, and never lets that get in the way of the work."""

import asyncio
import logging
import threading
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from foreman_daemon.core.case import Case, Place
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.paths import expanded
from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.workspace.checkpoints import retention
from foreman_daemon.workspace.checkpoints.capture import Capture
from foreman_daemon.workspace.checkpoints.model import Checkpoint, CheckpointKind
from foreman_daemon.workspace.checkpoints.names import EVERYWHERE
from foreman_daemon.workspace.checkpoints.shadow import Shadow
from foreman_daemon.workspace.checkpoints.survey import Survey
from foreman_daemon.workspace.git import GitStatus

PATIENCE_SECONDS = 15  # Each step has a shorter limit of its own, but a dead network disk obeys none.
REASON_LIMIT = 200
MOST_TOLD = 1000

log = logging.getLogger(__name__)


class Taken(NamedTuple):
    checkpoint: Checkpoint
    notes: list[str]
    status: GitStatus | None


class Checkpoints:
    def __init__(self, data_dir: str) -> None:
        self.data_dir = data_dir
        self._written = 0  # Bytes since the last pruning.
        self._room: dict[str, float] = {}  # `max_total_mb`, by settings file.
        self._pruning = threading.Lock()
        self._told: set[int] = set()  # Sessions whose user knows that checkpoints are failing.

    async def take_for(
        self, case: Case, reason: str, also: Sequence[str] = (), kind: CheckpointKind = CheckpointKind.CALL
    ) -> Taken | None:
        """Checkpoint the tree, and the absolute paths in `also`.

        The id, what was left out and any failure are noted on the decision.
        """
        settings = case.settings.checkpoints
        if not settings.enabled:
            return None
        try:
            settings_file = expanded(case.variables.get("FOREMAN_CONFIG", ""), case.place)
            taking = asyncio.to_thread(self.take, case.place, settings, reason, also, kind, settings_file)
            taken = await asyncio.wait_for(taking, PATIENCE_SECONDS)
        except (ForemanError, OSError) as error:
            self._report(case, str(error) or f"it took more than {PATIENCE_SECONDS} s")
            return None
        self._told.discard(case.session.row)
        case.detail.checkpoint = taken.checkpoint.id
        case.detail.notes += [excerpt(note, 400) for note in taken.notes]
        return taken

    def settings_files(self) -> set[str]:
        """The FOREMAN_CONFIG of each caller that has checkpoints, empty for one that has none set. It blocks."""
        return {name for shadow in Shadow.all(self.data_dir) for name in shadow.settings_files()}

    def prune(self, settings: Mapping[str, CheckpointSettings]) -> None:
        """Keep within the limits of age and size, given the settings in each of those files. It blocks."""
        with self._pruning:
            self._written, self._room = 0, {name: each.max_total_mb for name, each in settings.items()}
            retention.drop_old(self.data_dir, {name: each.max_age_days for name, each in settings.items()})
            retention.drop_over_size(self.data_dir, max(self._room.values()))

    def take(
        self,
        place: Place,
        settings: CheckpointSettings,
        reason: str,
        also: Sequence[str] = (),
        kind: CheckpointKind = CheckpointKind.CALL,
        settings_file: str = "",
    ) -> Taken:
        """It blocks, and raises on a failure."""
        survey = Survey(place, also)
        shadow = Shadow.of(self.data_dir, survey.root)
        with shadow.locked():
            checkpoint = Capture(survey, shadow, settings, kind, excerpt(reason, REASON_LIMIT)).checkpoint()
            shadow.note_settings(settings_file)
            shadow.save(checkpoint)
        self._written += shadow.written
        self._room = self._room | {settings_file: settings.max_total_mb}
        room = max(self._room.values())
        if self._written > room * retention.MEGABYTE / 10 and not self._pruning.locked():
            with self._pruning:
                self._written = 0
                retention.drop_over_size(self.data_dir, room)
        return Taken(checkpoint, [*survey.problems, *_gaps(checkpoint)], survey.status)

    def _report(self, case: Case, problem: str) -> None:
        told = f"No checkpoint was taken, so `foremand undo` cannot return to this point: {problem}"
        log.warning("no checkpoint: %s", problem)
        if case.session.row in self._told:
            case.detail.notes.append(excerpt(told, 400))
            return
        if len(self._told) >= MOST_TOLD:
            self._told.clear()
        self._told.add(case.session.row)
        case.notices.append(told)


def _gaps(checkpoint: Checkpoint) -> list[str]:
    names = [f"{checkpoint.root if path == EVERYWHERE else path} ({why})" for path, why in checkpoint.left_out.items()]
    return [f"Not in the checkpoint: {listing(names, 3)}."] if names else []
