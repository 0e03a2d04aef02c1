"""Keeps the list of failing tests, each by its identity."""

from collections.abc import Iterable

from foreman_daemon.core.ledger import CheckRun, FailedTest, Ledger
from foreman_daemon.core.script import within
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import covers, excludes, is_same
from foreman_daemon.judge.readers.checks.report import Named, Report

MOST_FAILURES = 20
MOST_RUNS = 6
MOST_OLD = 150
NAME_LIMIT = 160


def enter(ledger: Ledger, run: CheckRun, report: Report, scratch: bool = False) -> None:
    """Close the failures that the run clears, and open those that it shows."""
    results = ledger.results
    kept: list[FailedTest] = []
    first_seen: dict[str, float] = {}
    for failure in results.failures:
        again = next((test for test in report.failing if is_same(test, failure)), None)
        if again:
            first_seen[_failure(again, run).key] = failure.first_at
        elif _is_cleared(failure, results.run_of(failure), run, report):
            _close(ledger, failure)
        else:
            if excludes(run.selection, failure):
                failure.left_out_by = run.command
            kept.append(failure)
    shown = [_failure(test, run) for test in report.failing[:MOST_OLD]]
    if report.outcome == "failed" and (not shown or (report.failed or 0) > len(report.failing)):
        shown.append(FailedTest(step=run.step, first_at=run.at, among=digest(repr(run.selection), str(report.failed))))
    for failure in shown:
        failure.first_at = first_seen.get(failure.key, run.at)
        # A label that names no test is a slip of the command line.
        failure.scratch = scratch or paths.is_scratch(failure.file) or "_FailedTest" in failure.name
    if not results.touched:
        remember_as_old(ledger, [failure for failure in shown if not is_in_changed_test(ledger, failure)])
    elif ledger.set_aside:
        before = {failure.key for failure in ledger.set_aside.failures}
        remember_as_old(ledger, [failure for failure in shown if failure.key in before])
    old = set(ledger.old)
    results.failures = sorted([*shown, *kept], key=lambda failure: failure.key in old)[:MOST_FAILURES]
    steps = {failure.step for failure in results.failures}
    results.runs = [*(one for one in results.runs if one.step in steps), run][-MOST_RUNS:]


def remember_as_old(ledger: Ledger, failures: Iterable[FailedTest]) -> None:
    ledger.old = list(dict.fromkeys([*ledger.old, *(failure.key for failure in failures)]))[-MOST_OLD:]


def forget_file(ledger: Ledger, path: str, keep_old: bool = False) -> None:
    """The tests of a file that is gone, or that the agent has taken its own tests out of, fail no more."""
    results = ledger.results
    stem = path.rpartition("/")[2].partition(".")[0]
    for failure in list(results.failures):
        homes = [failure.file] if failure.file else results.run_of(failure).selection.targets
        there = any(within(home, path) or path.endswith(f"/{home}") for home in homes) or f"{stem}." in failure.name
        if there and not (keep_old and failure.key in ledger.old):
            results.failures.remove(failure)
            _close(ledger, failure)


def _failure(test: Named, run: CheckRun) -> FailedTest:
    return FailedTest(file=excerpt(test.file, NAME_LIMIT), name=excerpt(test.name, NAME_LIMIT), step=run.step)


def _is_cleared(failure: FailedTest, origin: CheckRun, run: CheckRun, report: Report) -> bool:
    if any(is_same(test, failure) for test in report.passing):
        return True
    if not covers(run.selection, failure, origin.selection):
        return False
    if report.outcome == "unknown" or not failure.label:
        return True  # What the test did this time is in doubt, or is among this run's failures.
    return report.names_all and not report.stopped_early


def _close(ledger: Ledger, failure: FailedTest) -> None:
    if failure.key in ledger.old:
        ledger.old.remove(failure.key)
    if not failure.scratch and all(failure.key != one.key for one in ledger.cleared):
        ledger.cleared = [*ledger.cleared, failure][-MOST_FAILURES:]


def is_in_changed_test(ledger: Ledger, failure: FailedTest) -> bool:
    """Whether it is in a test file that the agent has changed."""
    words = {paths.subject(failure.file), *map(paths.subject, failure.name.split(".")[:-1])}
    return any(paths.is_test(path) and paths.subject(path) in words for path in ledger.results.changed)
