"""The checks of a receipt: what passed, what fails and what did not run on the code that a job leaves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from foreman_daemon.core.case import View
from foreman_daemon.core.checks import NOT_OF_CODE, CheckKind
from foreman_daemon.core.evidence import EVERY_FILE, Placed, Result
from foreman_daemon.core.receipt import CheckStatus, ReceiptCheck
from foreman_daemon.core.script import within
from foreman_daemon.core.text import listing
from foreman_daemon.judge.finish import trial_wording
from foreman_daemon.judge.finish.facts import COMMANDS, LATE, PROJECT_CHECKS, SUITE, UNWATCHED
from foreman_daemon.judge.finish.failures import Failure
from foreman_daemon.judge.finish.not_run import not_run, said_of, tests_not_run
from foreman_daemon.judge.finish.standing import Standing, is_whole, standing_of, when
from foreman_daemon.judge.finish.state_of_work import awaits_tests, how_it_failed, name_failures, still_required
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import includes, places_of

TALLY_NEEDS = (LATE, SUITE, PROJECT_CHECKS)
MOST_NAMED = 5


@dataclass
class Tally:
    """Each list but `rows` and `failing` holds sentences."""

    rows: tuple[ReceiptCheck, ...] = ()
    failing: tuple[str, ...] = ()
    passes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    fails: bool = False  # On this very code.
    is_whole: bool = False  # All the tests have passed, and nothing that applies is missing.


def tally_of(view: View, files: Sequence[str], has_acted: bool) -> Tally:
    """`files` are the code that the job changed or committed. A job that did nothing answers only for what it ran."""
    standing, tally = standing_of(view), Tally()
    since = 0 if has_acted else standing.began
    _add_tests(view, standing, tally, since)
    _add_others(view, standing, tally, since)
    for run in view.known(COMMANDS) or ():
        tally.gaps += trial_wording.gaps(run)
    untested = list(_untested(view, standing, files)) if has_acted else []
    suite = view.known(SUITE)
    is_expected = bool(files or view.known(UNWATCHED)) and (suite is None or suite.exists) and not awaits_tests(view)
    tally.is_whole = has_acted and not (untested or tally.gaps or tally.failures)
    tally.gaps += untested if is_expected and not tally.fails else ()
    if is_expected and not any(row.kind is CheckKind.TESTS for row in tally.rows):
        tally.rows = (tests_not_run(view), *tally.rows)
    return tally


def add_not_run(view: View, tally: Tally, files: Sequence[str]) -> None:
    """`files` are all that the job changed or committed, prose too."""
    rows = list({row.command: row for row in not_run(view, files)}.values())
    gaps = said_of(view, rows)
    if unknown := view.failure_of(PROJECT_CHECKS):
        gaps.append(f"The project's checks could not be read: {unknown.reason}.")
    tally.rows += tuple(rows)
    tally.gaps += gaps * (not tally.fails)
    tally.is_whole &= not gaps


def _add_tests(view: View, standing: Standing, tally: Tally, since: float) -> None:
    failures = [each for each in standing.failures if not each.run.result.scratch and each.run.result.at >= since]
    on_this_code = [each for each in failures if each.run.is_current]
    failures = on_this_code if awaits_tests(view) else failures
    runs = [run for run in standing.current if run.result.at >= since and not run.result.found_none]
    for run in runs:
        result, own = run.result, [each for each in on_this_code if each.run is run]
        is_superseded = any(_stands_for(each.result, result) for each in runs)
        if own or not (is_superseded or result.status == "failed"):
            status = _status(run) if result.shows_tests or result.status != "passed" else "unknown"
            tally.rows += (_row(result, status, [each.label for each in own if each.label]),)
            tally.passes += [f"`{result.command}` passed {when(view, result)}."] * (status == "passed")
    new = [each for each in on_this_code if not standing.is_old(each)]
    groups = {
        "Failing": new,
        "Failing before this job too": [each for each in on_this_code if each not in new],
        "Failed, and not run since the last change": [
            each for each in failures if each not in on_this_code and not each.run.met_old_code
        ],
    }
    tally.failures += (f"{label}: {_named(group)}." for label, group in groups.items() if group)
    tally.failing += tuple(each.label or "tests" for group in groups.values() for each in group)
    tally.fails |= any(each.run.is_certain for each in on_this_code)


def _stands_for(wider: Result, other: Result) -> bool:
    """So that no test is counted twice."""
    adds_nothing = wider.status == other.status == "passed" and not includes(other.scope, wider.scope)
    return includes(wider.scope, other.scope) and (wider.at > other.at or adds_nothing)


def _add_others(view: View, standing: Standing, tally: Tally, since: float) -> None:
    for run in (state.run for state in standing.checks if state.run.result.at >= since):
        result, is_recent = run.result, run.result.at >= standing.began
        if result.kind in NOT_OF_CODE:
            is_news = result.kind is CheckKind.DEPLOY or still_required(view, result)
            tally.failures += [f"{how_it_failed(view, result)}."] * bool(
                is_news and is_recent and result.status == "failed"
            )
        elif run.is_current:
            tally.rows += (_row(result, _status(run), [fault.label for fault in result.faults]),)
            if _status(run) == "passed":
                tally.passes.append(f"{result.tool} passed {when(view, result)}.")
            elif result.status == "failed":
                tally.failures.append(
                    trial_wording.failure(result.trial) if result.trial else f"{how_it_failed(view, result)}."
                )
                tally.failing += (result.tool,)
                tally.fails |= run.is_certain
        elif (
            result.status == "failed"
            and (is_recent or not run.differs)
            and view.session.ledger.deeds.maybe_checked.get(result.kind, 0) < result.at
        ):
            tally.rows += (ReceiptCheck(kind=result.kind, command=result.command, status="not-run"),)
            tally.gaps.append(f"Failed, and not run since the last change: {result.tool}.")


def _status(run: Placed) -> CheckStatus:
    return run.result.status if run.is_certain else "unknown"


def _row(result: Result, status: CheckStatus, failing: Sequence[str]) -> ReceiptCheck:
    row = ReceiptCheck(kind=result.kind, command=result.command, status=status, failing=tuple(failing[:MOST_NAMED]))
    row.passed, row.failed, row.skipped = result.passed, result.failed, result.skipped
    row.deselected = result.deselected
    return row


def _named(failures: Sequence[Failure]) -> str:
    is_unnamed = not any(each.label for each in failures)
    return f"tests in `{failures[0].run.result.command}`" if is_unnamed else name_failures(failures)


def _untested(view: View, standing: Standing, files: Sequence[str]) -> Iterator[str]:
    """Why the whole tests are not known to pass on this code."""
    passes = [run.result for run in standing.current if _is_a_pass(run)]
    whole = [result for result in passes if is_whole(result)] or _whole_together(view, standing, passes)
    if not passes:
        yield _why_none_passed(view, standing, files)
    elif not whole:
        yield "Only some of the tests ran."
    elif left := [
        path for path in files if paths.language_of(path) and not any(standing.reaches(each, path) for each in whole)
    ]:
        yield f"No tests ran for {listing(left, 3)}."
    for tree in standing.trees:
        tested = (run for run in tree.of_commit if run.is_current and _is_a_pass(run) and is_whole(run.result))
        if tree.not_committed and not any(tested):
            yield f"The commit lacks {listing(tree.not_committed, 3)}, and no test has run on the commit."


def _whole_together(view: View, standing: Standing, passes: Sequence[Result]) -> list[Result]:
    """Those runs, if between them they name every file of tests in their languages."""
    suite, languages = view.known(SUITE), {result.scope.language for result in passes}
    places = {place for result in passes if not result.mistyped for place in places_of(result.scope)}
    files = [path for path in (suite.files if suite else ()) if languages & {"", paths.language_of(path)}]
    is_all = all(any(within(f"{standing.top}/{path}", place) for place in places) for path in files)
    return list(passes) if files and is_all and "rust" not in languages else []


def _is_a_pass(run: Placed) -> bool:
    return run.is_certain and run.result.status == "passed" and run.result.shows_tests


def _why_none_passed(view: View, standing: Standing, files: Sequence[str]) -> str:
    ledger = view.session.ledger
    if runs := [run for run in standing.current if not run.result.found_none]:
        result = runs[-1].result
        if not runs[-1].is_certain:
            return "The code could not be looked at when the tests ran, so their result is unknown."
        return (
            f"`{result.command}` showed no test."
            if result.status == "passed"
            else f"The result of `{result.command}` is unknown."
        )
    if ledger.unfinished:
        return "A run of tests has not reported yet."
    last = next((run for run in reversed(standing.runs) if not (run.met_old_code or run.result.scratch)), None)
    changed = [path for path in (last.differs if last else files) if path != EVERY_FILE]
    return f"No test ran after the last change{' to ' + listing(changed, 3) if changed else ''}."
