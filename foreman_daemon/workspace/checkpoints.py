"""Checkpoints: what git could not restore, kept in a separate git directory under the data directory."""

from collections.abc import Sequence

from foreman_daemon.core.case import Place
from foreman_daemon.core.settings import CheckpointSettings


class Checkpoints:
    """Blocking: the daemon calls it from a thread."""

    def __init__(self, data_dir: str) -> None:
        self.data_dir = data_dir

    def take(self, place: Place, settings: CheckpointSettings, reason: str, also: Sequence[str] = ()) -> str:
        """Checkpoint the tree at `place`, and the absolute paths in `also`. Returns its id, or "" if none was taken."""
        return ""

    def prune(self, settings: CheckpointSettings) -> None:
        """Keep within the limits of age and size."""
