"""What a session knows about its tests."""

from typing import Literal, NamedTuple

from frozendict import frozendict
from pydantic import Field

from foreman_daemon.core.actions import ActionsSeen, CheckResult
from foreman_daemon.core.state import FrozenMap, State
from foreman_daemon.core.text import digest, listing


class RunScope(State):
    """The tests that a command asks for. With nothing set, all of them."""

    language: str = ""  # Empty when a task or a script hides the runner.
    folder: str = ""
    task: str = ""  # A task for part of the suite, such as `test:unit`.
    targets: tuple[str, ...] = ()  # Files, folders, packages and dotted labels.
    filters: tuple[str, ...] = ()  # Patterns over names.
    excluded: tuple[str, ...] = ()


class CheckRun(State):
    command: str = ""
    step: int = 0
    at: float = 0  # Code changed later than this was not tested by it.
    outcome: Literal["passed", "failed", "unknown"] = "unknown"
    selection: RunScope = Field(default_factory=RunScope)
    source: Literal["runner", "script", "agent", "doubt"] = "runner"  # The last two may have run tests, unseen.
    passed: int | None = None
    deselected: int = 0
    mistyped: int = 0  # How many of its labels named no test.
    by: int = 0  # The row of the subagent's session that ran it.
    in_trial: bool = False  # The supervisor ran it.

    @property
    def when(self) -> str:
        if self.in_trial:
            return "in a trial"
        return "in a subagent" if self.by else f"at step {self.step}"


class FailedTest(State):
    """A test that failed. With no name and no file, the failures of a run that did not name them all."""

    file: str = ""
    name: str = ""
    among: str = ""  # For failures with no name: a hash of the selection and of how many failed.
    step: int = 0  # Of the latest run in which it failed, which is in `Results.runs`.
    by: int = 0  # Of that run too.
    own: bool = False  # The job saw it pass, or its output leads into a file that the job changed.
    first_at: float = 0
    scratch: bool = False  # In a script that is there to show the bug.
    told: bool = False  # An earlier finish has told the user.
    left_out_by: str = ""  # A later command that excluded it.

    @property
    def label(self) -> str:
        return "::".join(filter(None, [self.file, self.name]))

    @property
    def key(self) -> str:
        return digest(self.file.rpartition("/")[2], self.name, self.among)[:8]


class Changed(NamedTuple):
    step: int  # 0 when only the working tree shows the change.
    at: float
    before: float = 0  # When it last changed before this job or, if that is later, before the latest run.


class Results(State):
    """What is known about one state of the code."""

    failures: tuple[FailedTest, ...] = ()
    runs: tuple[CheckRun, ...] = ()  # The latest, last, after those that `failures` refer to.
    history: tuple[CheckRun, ...] = ()  # The latest run of each of the last few selections, the latest last.
    passed_earlier: int = 0  # How many tests passed in runs that have dropped out of `history`.
    checked: CheckRun | None = None  # The latest run that may back a claim about tests.
    missed: CheckRun | None = None  # The latest run of all, if its labels named no test.
    tried_at: float = 0  # When any program last ran, which may back a claim that the work was tried.
    changed: FrozenMap[str, Changed] = frozendict()  # The last change to each file of code.
    touched: bool = False  # The code under test may differ from what this job began with.

    @property
    def is_tested(self) -> bool:
        return self.checked is not None and not self.changed_after(self.checked.at)

    def snapshot(self) -> "Results":
        """A deep copy. Every edit takes one, and `copy.deepcopy` would be most of that event's time."""
        return Results.model_validate(self.model_dump())

    def changed_after(self, moment: float) -> list[str]:
        return [path for path, change in self.changed.items() if change.at > moment]

    def run_of(self, failure: FailedTest) -> CheckRun:
        return next((run for run in self.runs[::-1] if (run.step, run.by) == (failure.step, failure.by)), CheckRun())


class LastEdit(State):
    edit: str  # The hash of the edit that would undo the last one.
    results: Results  # From before the last one.


class Pending(State):
    """A run that goes on in the background."""

    run: CheckRun
    owns_status: bool  # The call's exit status will be the runner's.
    checked_before: CheckRun | None  # What backs a claim if it comes to nothing.


class Ledger(State):
    results: Results = Field(default_factory=Results)
    set_aside: Results | None = None  # The results of the agent's code, while old code stands in its place.
    undo: LastEdit | None = None
    old: tuple[str, ...] = ()  # The keys of tests that fail without this job's changes.
    cleared: tuple[FailedTest, ...] = ()  # Tests that failed in this job and no longer do.
    reported: bool = False  # A finish of this job has been let through.
    edited: bool = False  # This job changed something other than tests and throwaway scripts.
    written: FrozenMap[str, tuple[str, ...]] = (
        frozendict()
    )  # Files that the agent wrote whole, with those that each would edit when run.
    harmless: tuple[tuple[float, float], ...] = ()  # Calls that renewed files' times and left their meaning alone.
    call_at: float = 0  # When the latest call began.
    awaited: tuple[str, CheckRun] | None = None  # A run whose output went to this file, unread so far.
    pending: FrozenMap[str, Pending] = frozendict()  # By the id of the call.
    begun: FrozenMap[str, float] = frozendict()  # When each of the last few calls under way began.
    changing_call_at: float = 0  # When the latest call that changed code began.
    children_heard_at: float = 0  # Up to this time, what subagents did has been entered.
    checks: tuple[CheckResult, ...] = ()  # The latest last.
    deeds: ActionsSeen = Field(default_factory=ActionsSeen)

    def state(self) -> str:
        """A few words for `status`, such as `2 failing: test_add, test_sub`."""
        failures = [failure for failure in self.results.failures if not failure.scratch]
        names = [failure.name or failure.file for failure in failures if failure.label]
        if failures:
            return f"{len(names)} failing: {listing(names, 3)}" if names else "failing"
        run = self.results.checked
        if run is None:
            return "no run"
        if not self.results.is_tested:
            return "changed since the last run"
        return "passing" if run.outcome == "passed" else "unknown"
