"""Claims for the whole suite, when only a part of it may have run."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.claims import Claim, ClaimKind
from foreman_daemon.core.ledger import CheckRun
from foreman_daemon.judge.facts import MESSAGE
from foreman_daemon.judge.finish.audit.result import Bearing, contradicted, unknown
from foreman_daemon.judge.finish.facts import SUITE_FILES
from foreman_daemon.judge.finish.state_of_work import is_whole, prompt_of, runs_of_final_code
from foreman_daemon.judge.readers import paths

SUITE = 20  # Fewer tests than this are nobody's suite. A project with fewer files of tests has only one.
_OF_A_MODULE = ("--module ", "--workspace", "-p ", "--package ", "-pl ")


def holds_tests(path: str) -> bool:
    """Fixtures and helpers lie among the tests too."""
    name = posixpath.basename(path)
    is_named = paths.is_test(name) or (name.endswith(".rs") and paths.is_test(path)) or "__tests__/" in path
    return is_named and name != "conftest.py" and bool(paths.language_of(name))


def is_in_question(view: View) -> bool:
    message = view.known(MESSAGE)
    return any(_outruns(view, claim) for claim in (message.claims if message else ()) if claim.kind is ClaimKind.TESTS)


def too_wide(view: View, claim: Claim) -> Bearing | None:
    if not _outruns(view, claim):
        return None
    results, files = view.session.ledger.results, view.known(SUITE_FILES)
    runs = runs_of_final_code(results)
    if files and not _left_out(view, runs, files):
        return None
    if any(
        run.deselected and sum(each.passed or 0 for each in runs if each is not run) >= run.deselected for run in runs
    ):
        return unknown("the suite ran in parts")
    has_one_suite = files and len(files) < SUITE and all(run.selection.targets for run in runs)
    is_sizeable = sum(run.passed or SUITE for run in results.history) >= SUITE
    if is_sizeable and not (has_one_suite or _picks_tests(runs[-1])):
        return unknown("only parts of the suite ran")  # People call the tests of one module a suite too.
    return contradicted(f"only part of the suite ran: `{runs[-1].command}`", "the rest of the suite did not run")


def _outruns(view: View, claim: Claim) -> bool:
    """A whole run counts though a last touch came after it, but not if it met none of the work as it now stands."""
    results = view.session.ledger.results
    wide = claim.reach == "suite" or (claim.reach == "all" and prompt_of(view).wants_whole_suite)
    if not wide or claim.targets or not runs_of_final_code(results):
        return False
    changed = results.changed_after(view.session.job.started_at)
    first = min((results.changed[path].at for path in changed), default=0)
    current = runs_of_final_code(results)
    return not any(is_whole(run) and (run.at >= first or run in current) for run in results.history)


def _picks_tests(run: CheckRun) -> bool:
    by_name = [each for each in run.selection.filters if not each.startswith(_OF_A_MODULE)]
    return bool(run.deselected or by_name or any(re.search(r"::|:\d+$", target) for target in run.selection.targets))


def _left_out(view: View, runs: Sequence[CheckRun], files: Sequence[str]) -> bool:
    """Whether a file of tests, in a language that these runs are of, lies outside all that they name."""
    languages = {run.selection.language for run in runs}
    places = [place for run in runs if not _picks_tests(run) for place in _places(view, run)]
    wanted = (path for path in files if "" in languages or paths.language_of(path) in languages)
    return not places or not all(any(paths.is_named_by(path, place) for place in places) for path in wanted)


def _places(view: View, run: CheckRun) -> Iterator[str]:
    """The file or folder that a path, a pattern, a project's file or a dotted module stands for."""
    for target in run.selection.targets:
        place = re.sub(r"/(?:\.\.\.|[^/]*\*.*|[^/]+proj)$", "", paths.as_written(target, view.place))
        yield from (place, place.replace(".", "/"), place.replace(".", "/") + ".py")
