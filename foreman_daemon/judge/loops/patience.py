"""How many repeats it takes to steer, and how many to stop."""

from collections.abc import Sequence
from dataclasses import dataclass

from foreman_daemon.core.loops import LoopStep
from foreman_daemon.core.verdict import Action


@dataclass(frozen=True, slots=True)
class Patience:
    steer: int
    halt: int

    def action(self, repeats: int) -> Action | None:
        """Two warnings, the second halfway, and then a halt."""
        if repeats >= self.halt:
            return Action.HALT
        return Action.STEER if repeats in (self.steer, (self.steer + self.halt) // 2) else None


FAILING = Patience(5, 12)
SUCCEEDING = Patience(6, 20)
CYCLE = Patience(4, 10)
REFUSED = Patience(3, 8)
POLLING = Patience(25, 80)
WAITING = Patience(60, 240)
WAY_OUT = "If you are stuck, stop and tell the user what you tried and what you saw."


def patience_for(steps: Sequence[LoopStep], otherwise: Patience) -> Patience:
    if any(step.pace == "wait" for step in steps):
        return WAITING
    return POLLING if any(step.pace for step in steps) and not any(step.failed for step in steps) else otherwise
