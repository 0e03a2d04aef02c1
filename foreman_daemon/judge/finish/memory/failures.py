"""Keeps the list of failing tests, each by its identity."""

from collections.abc import Iterable

from foreman_daemon.core.changes import Changes
from foreman_daemon.core.ledger import CheckRun, FailedTest, Ledger, RunScope
from foreman_daemon.core.script import within
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import covers, excludes, is_same
from foreman_daemon.judge.readers.checks.report import Named, Report
from foreman_daemon.judge.readers.code.moves import renamed

MOST_FAILURES = 20
MOST_RUNS = 6
MOST_HISTORY = 8
MOST_OLD = 150
NAME_LIMIT = 160


def enter(ledger: Ledger, run: CheckRun, report: Report, scratch: bool = False, stale: bool = False) -> None:
    """Close the failures that the run clears, and open those that it shows.

    A `stale` run met older code, so it clears nothing. No run overrides one that began after it.
    """
    results = ledger.results
    later = [one for one in results.history if one.at > run.at]
    kept: list[FailedTest] = []
    first_seen: dict[str, FailedTest] = {}
    for failure in results.failures:
        again = next((test for test in report.failing if is_same(test, failure)), None)
        if results.run_of(failure).at > run.at:
            kept.append(failure)
        elif again:
            first_seen[_failure(again, run).key] = failure
        elif not stale and _is_cleared(failure, results.run_of(failure), run, report):
            _close(ledger, failure)
        else:
            if excludes(run.selection, failure):
                failure.left_out_by = run.command
            kept.append(failure)
    shown = [_failure(test, run) for test in report.failing[:MOST_OLD]]
    if report.outcome == "failed" and (not shown or (report.failed or 0) > len(report.failing)):
        shown.append(FailedTest(step=run.step, first_at=run.at, among=digest(repr(run.selection), str(report.failed))))
    shown = [one for one in shown if not any(covers(each.selection, one, run.selection) for each in later)]
    for failure in shown:
        earlier, failure.by = first_seen.get(failure.key), run.by
        failure.first_at = earlier.first_at if earlier else run.at
        failure.own = earlier.own if earlier else _was_seen_to_pass(ledger, failure, run)
        # A label that names no test is a slip of the command line.
        failure.scratch = scratch or paths.is_scratch(failure.file) or "_FailedTest" in failure.name
    if not results.touched:
        remember_as_old(ledger, [failure for failure in shown if not is_in_changed_test(ledger, failure)])
    elif ledger.set_aside:
        before = {failure.key for failure in ledger.set_aside.failures}
        remember_as_old(ledger, [failure for failure in shown if failure.key in before])
    old = set(ledger.old)
    results.failures = tuple(sorted([*shown, *kept], key=lambda failure: failure.key in old))[:MOST_FAILURES]
    steps = {(failure.step, failure.by) for failure in results.failures}
    needed = [one for one in results.runs if (one.step, one.by) in steps or one.at > run.at]
    results.runs = tuple(sorted([*needed, run], key=lambda one: max(one.at, run.at)))[-MOST_RUNS:]
    if not scratch and not any(one.selection == run.selection for one in later):
        others = [one for one in results.history if one.selection != run.selection]
        results.passed_earlier += sum(one.passed or 0 for one in others[: 1 - MOST_HISTORY])
        results.history = tuple(sorted([*others, run], key=lambda one: one.at))[-MOST_HISTORY:]


def _was_seen_to_pass(ledger: Ledger, failure: FailedTest, run: CheckRun) -> bool:
    if any(one.key == failure.key for one in ledger.cleared):
        return True
    # Had it failed in a run that took it in, it would be known already, unless that run stopped at another failure.
    passes = (one for one in ledger.results.history if one.outcome == "passed")
    return bool(failure.label) and any(covers(one.selection, failure, run.selection) for one in passes)


def remember_as_old(ledger: Ledger, failures: Iterable[FailedTest]) -> None:
    ledger.old = tuple(dict.fromkeys([*ledger.old, *(failure.key for failure in failures)]))[-MOST_OLD:]


def forget_file(ledger: Ledger, path: str, keep_old: bool = False) -> None:
    """The tests of a file that is gone, or that the agent has taken its own tests out of, fail no more."""
    results = ledger.results
    stem = path.rpartition("/")[2].partition(".")[0]
    for failure in list(results.failures):
        homes = [failure.file] if failure.file else results.run_of(failure).selection.targets
        there = any(within(home, path) or path.endswith(f"/{home}") for home in homes) or f"{stem}." in failure.name
        if there and not (keep_old and failure.key in ledger.old):
            results.failures = tuple(each for each in results.failures if each is not failure)
            _close(ledger, failure)


def follow_renames(ledger: Ledger, changes: Changes) -> None:
    """A test that was renamed or moved is the same test, and a later pass under its new name clears it."""
    results = ledger.results
    if not any(
        change.before and (paths.is_test(change.path) or change.path.endswith(".rs")) for change in changes.files
    ):
        return
    for failure in [failure for failure in results.failures if failure.label]:
        if (present := renamed(failure, changes.files)) is None:
            continue
        present.file, present.name = excerpt(present.file, NAME_LIMIT), excerpt(present.name, NAME_LIMIT)
        origin = results.run_of(failure)
        later = [run for run in results.history if run.at > origin.at and covers(run.selection, present, RunScope())]
        results.failures = tuple(each for each in results.failures if each is not failure)
        if later:  # Had it failed there, it would be listed under its new name.
            _close(ledger, failure)
        else:
            results.failures += (present,)
            remember_as_old(ledger, [present] if failure.key in ledger.old else [])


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
    ledger.old = tuple(key for key in ledger.old if key != failure.key)
    if not failure.scratch and all(failure.key != one.key for one in ledger.cleared):
        ledger.cleared = (*ledger.cleared, failure)[-MOST_FAILURES:]


def is_in_changed_test(ledger: Ledger, failure: FailedTest) -> bool:
    """Whether it is in a test file that the agent has changed."""
    words = {paths.subject(failure.file), *map(paths.subject, failure.name.split(".")[:-1])}
    return any(paths.is_test(path) and paths.subject(path) in words for path in ledger.results.changed)
