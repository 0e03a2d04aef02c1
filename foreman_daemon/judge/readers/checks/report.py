"""What the output of a test run, or of another check, says."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Outcome = Literal["passed", "failed", "unknown"]

KILLED = 124  # From here up, a status is that of a timeout, a missing program or a signal.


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
    skipped: int = 0
    deselected: int = 0  # Left out by a filter.
    mistyped: int = 0  # Labels that named no test.

    @property
    def shows_a_pass(self) -> bool:
        """Some runners count nothing. The last word of one that only starts others shows no test."""
        return bool(self.passed or self.passing) or (self.passed is None and self.runner not in ("", "tox", "act"))

    @property
    def names_all(self) -> bool:
        """Whether every failure is in `failing`."""
        if self.outcome != "failed":
            return self.outcome == "passed"
        return 0 < (self.failed or 0) <= len(self.failing)


class Complaint(NamedTuple):
    """One error of a linter or a compiler. It has no line number, so it stays the same when code moves."""

    file: str
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class CheckReport:
    """Of a check other than tests. Its text is not redacted."""

    outcome: Outcome = "unknown"
    ran: bool = True  # False when the tool is missing or refused its arguments.
    count: int | None = None  # Of complaints, which may be more than the output shows.
    complaints: tuple[Complaint, ...] = ()  # One that is made twice is here twice.
    unknown_packages: tuple[str, ...] = ()  # Of an install: the names that the registry does not have.
    gate_failed: bool = False  # Of coverage: it is below the project's threshold.
