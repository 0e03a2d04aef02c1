"""Which failures stand after a series of results. A test is known by its name, and any other check by its tool."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.evidence import Placed, Result
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.core.script import within
from foreman_daemon.judge.readers.checks.coverage import covers, excludes, is_same
from foreman_daemon.judge.readers.checks.report import Named


@dataclass(frozen=True, slots=True)
class Failure:
    test: FailedTest
    run: Placed  # The latest in which it failed.
    was_green: bool = False  # A run that took it in had passed before.
    left_out_by: str = ""  # A later command that excluded it.

    @property
    def label(self) -> str:
        return self.test.label


@dataclass(frozen=True, slots=True)
class CheckState:
    """The latest run of one check other than tests, with what its earlier runs showed."""

    run: Placed
    last_failure: Result | None = None
    failed_at: float = 0  # When it first failed.
    was_green: bool = False  # It had passed before that.


def test_failures(runs: Iterable[Placed], session: int | None = None) -> tuple[list[Failure], list[Failure]]:
    """Those that stand, and those that a later run has cleared. What `session` saw fail on this code stays its own."""
    standing: list[Failure] = []
    cleared: list[Failure] = []
    green: list[Result] = []
    for run in runs:
        result = run.result
        shown = {test: _failure(test, run, green) for test in _failing(result)}
        kept = []
        for failure in standing:
            if again := next((test for test in shown if _is_it(test, failure, result)), None):
                test = shown[again].test.model_copy(update={"first_at": min(failure.test.first_at, result.at)})
                stays_own = failure.run.is_current and failure.run.result.session == session != result.session
                shown[again] = Failure(test, failure.run if stays_own else run, failure.was_green)
            elif clears(run, failure):
                cleared.append(failure)
            else:
                is_left_out = excludes(result.scope, failure.test)
                kept.append(replace(failure, left_out_by=result.command) if is_left_out else failure)
        standing = [*shown.values(), *kept]
        green += [result] if result.status == "passed" else []
    return standing, cleared


def _failing(result: Result) -> list[Named]:
    """With one that has no name for those that it counts and does not name."""
    named = [Named(fault.file, fault.name) for fault in result.faults]
    has_more = result.status == "failed" and (not named or (result.failed or 0) > len(named))
    return [*named, *[Named("", "")] * has_more]


def _failure(test: Named, run: Placed, green: Sequence[Result]) -> Failure:
    result = run.result
    failed = FailedTest(file=test.file, name=test.name, step=result.step, first_at=result.at)
    earlier = (each for each in green if each.at < result.at and each.scope.task == result.scope.task)
    return Failure(
        failed, run, bool(failed.label) and any(covers(each.scope, failed, result.scope) for each in earlier)
    )


def _is_it(test: Named, failure: Failure, result: Result) -> bool:
    if failure.label:
        return is_same(test, failure.test)
    return test == ("", "") and result.scope == failure.run.result.scope


def clears(run: Placed, failure: Failure) -> bool:
    """A run of other code that cannot be read leaves the test in doubt, and no accusation rests on doubt."""
    result, origin = run.result, failure.run
    is_a_detour = run.met_old_code and not run.is_current and not origin.met_old_code
    says_nothing_new = result.status == "unknown" and run.is_current and origin.is_current
    if is_a_detour or says_nothing_new or result.found_none or (result.scratch and not origin.result.scratch):
        return False
    if any(is_same(Named(test.file, test.name), failure.test) for test in result.passing):
        return True
    scope, first = result.scope, origin.result.scope
    is_in_doubt = not (failure.label or origin.is_current)
    if is_in_doubt and result.is_task and first.folder and within(scope.folder, first.folder):
        scope = scope.model_copy(update={"folder": first.folder})  # A task runner finds the top from any folder.
    if not covers(scope, failure.test, first):
        return False
    return result.status != "failed" or result.names_all or not failure.label


def check_states(runs: Iterable[Placed]) -> list[CheckState]:
    """The latest last."""
    states: list[CheckState] = []
    for run in runs:
        result = run.result
        replaced = [state for state in states if repeats(result, state.run.result)]
        failed = [state for state in replaced if state.last_failure]
        was_green = any(
            each.was_green or (each.run.result.status == "passed" and not each.failed_at) for each in replaced
        )
        last_failure = result if result.status == "failed" else failed[-1].last_failure if failed else None
        failed_at = failed[-1].failed_at if failed else result.at if last_failure else 0
        states = [state for state in states if not any(state is each for each in replaced)]
        states.append(CheckState(run, last_failure, failed_at, was_green))
    return states


def repeats(new: Result, old: Result) -> bool:
    """Whether the new run says what the old one would say now. A task may run any tool."""
    is_around = not old.scope.folder or f"{old.scope.folder}/".startswith(f"{new.scope.folder}/")
    if new.kind is not old.kind or not is_around:
        return False
    if new.kind in (CheckKind.INSTALL, CheckKind.DEPLOY, CheckKind.OTHER, CheckKind.CI):
        return new.tool == old.tool and new.scope.targets == old.scope.targets
    if new.tool != old.tool and not (
        new.status == "passed" and old.status != "passed" and (new.is_task or old.is_task)
    ):
        return False
    if new.in_build and old.in_build and new.tool == old.tool:
        return True  # A compiler is tried on one file after another.
    wanted = [fault.file for fault in old.faults if fault.file] if old.status == "failed" else []
    reached = [target.removeprefix("./").rstrip("/.*") for target in new.scope.targets]
    is_covered = all(any(target in path for target in reached) for path in wanted or old.scope.targets or [""])
    return not new.scope.targets or is_covered or new.scope.targets == old.scope.targets
