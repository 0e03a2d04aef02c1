"""A loss whose owner is not yet known."""

from typing import NamedTuple

from foreman_daemon.core.ownership import OwnerQuestion
from foreman_daemon.core.stakes import Loss


class Exposure(NamedTuple):
    loss: Loss
    question: OwnerQuestion | None = None  # Without one, the loss has its owner already.
    replaced_by: OwnerQuestion | None = None  # If this file is the session's, putting it in place is an edit.
