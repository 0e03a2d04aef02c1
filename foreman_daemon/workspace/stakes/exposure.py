"""What was found, before the store has said whose it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from foreman_daemon.core.ownership import OwnerQuestion
from foreman_daemon.core.stakes import Loss
from foreman_daemon.core.survey import EffectImpact


class Exposure(NamedTuple):
    loss: Loss
    question: OwnerQuestion


@dataclass(frozen=True, slots=True)
class OpenImpact:
    impact: EffectImpact
    exposures: Sequence[Exposure] = ()  # For its `found`.
    source: OwnerQuestion | None = None  # For its `source_owner`.
