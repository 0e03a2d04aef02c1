"""What the output of a test run says."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Outcome = Literal["passed", "failed", "unknown"]


class Named(NamedTuple):
    """A test, as its runner names it. Either part may be empty."""

    file: str
    name: str


@dataclass(frozen=True, slots=True)
class Report:
    runner: str = ""
    outcome: Outcome = "unknown"
    passed: int | None = None
    failed: int | None = None
    failing: tuple[Named, ...] = ()
    passing: tuple[Named, ...] = ()  # Only where the runner lists them.
    empty: bool = False  # The runner says that no test ran.
    stopped_early: bool = False  # It gave up at a failure, so other tests may not have run.

    @property
    def names_all(self) -> bool:
        """Whether every failure is in `failing`."""
        if self.outcome != "failed":
            return self.outcome == "passed"
        return 0 < (self.failed or 0) <= len(self.failing)
