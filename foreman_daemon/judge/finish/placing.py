"""Sets a result against the code in question: does it still hold, and did it meet the job's changes?"""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from foreman_daemon.core.case import View
from foreman_daemon.core.checks import NOT_OF_CODE, CheckKind
from foreman_daemon.core.evidence import EVERY_FILE, Difference, Placed, Result, TreeEvidence
from foreman_daemon.core.script import within
from foreman_daemon.judge.finish.memory.edits import OLD_CODE
from foreman_daemon.judge.readers import paths


def place(
    result: Result,
    difference: Difference,
    at_start: Mapping[str, str],
    prefix: str = "",
    is_cosmetic: Callable[[str], bool] = lambda _: False,
) -> Placed:
    """`at_start` has the id that each file which the job changed had before. Paths are from the top of the tree."""
    if result.kind in NOT_OF_CODE:
        return Placed(result)
    differs = [path for path in difference if path == EVERY_FILE or _concerns(result, path)]
    if all(map(is_cosmetic, differs)):  # One real change settles it, so the rest are not parsed.
        differs = []
    own = {path: start for path, start in at_start.items() if paths.is_code(path) and not paths.is_test(path)}
    met_old_code = all(path in difference and difference[path][0] == start for path, start in own.items())
    met_old_code |= difference.get(EVERY_FILE, ("", ""))[0] == OLD_CODE
    named = tuple(path if path == EVERY_FILE else prefix + path for path in differs)
    gone = tuple(prefix + path for path in differs if not difference[path][1])
    read = [path for path in {*at_start, *difference} if result.kind is not CheckKind.TESTS or _concerns(result, path)]
    is_of_start = bool(differs) and all(
        path in difference and difference[path][0] == at_start.get(path) for path in read
    )
    return Placed(result, named, _is_retouched(result, difference), met_old_code, is_of_start, gone)


def _is_retouched(result: Result, difference: Difference) -> bool:
    """A change of prose mends no complaint about other files."""
    blamed = {fault.file for fault in result.faults} if result.status == "failed" else set()
    if not (blamed and all(map(paths.is_source, blamed))):
        return bool(difference)
    return any(path == EVERY_FILE or paths.is_versioned(path) for path in difference)


def _concerns(result: Result, path: str) -> bool:
    """A change in another language leaves a result as good as it was. Only tests read data."""
    language, scope = paths.language_of(path), result.scope
    if not paths.is_versioned(path) or (language and scope.language not in ("", language)):
        return False
    if result.kind in (CheckKind.TESTS, CheckKind.OTHER, CheckKind.CI):
        return True
    skips_tests = result.kind is CheckKind.BUILD or (
        scope.targets and not any("test" in each for each in scope.targets)
    )
    is_read = bool(language) or paths.is_code(path) or result.status == "failed"
    return is_read and not (skips_tests and paths.is_test(path))


def place_by_edits(view: View, result: Result, top: str) -> Placed:
    """Where the edits that were seen stand in for the content. The session's own memory holds them."""
    ledger, then = view.session.ledger, result.edits
    edits = {_from_top(path, top): (path, edit) for path, edit in ledger.edits.items()}
    tokens = {name: (then.get(path, ""), edit.token) for name, (path, edit) in edits.items()}
    difference = {name: pair for name, pair in tokens.items() if pair[0] != pair[1]}
    at_start = {name: edit.at_start for name, (_, edit) in edits.items() if edit.token != edit.at_start}
    placed = place(result, difference, at_start)
    met_old_code = placed.met_old_code and EVERY_FILE not in at_start.keys() - difference.keys()
    is_retouched = result.kind not in NOT_OF_CODE and (placed.is_retouched or ledger.retouched_at > result.at)
    return replace(placed, is_retouched=is_retouched, met_old_code=met_old_code)


@lru_cache(maxsize=paths.REMEMBERED)
def _from_top(path: str, top: str) -> str:
    return path if path == EVERY_FILE else posixpath.relpath(path, top)


def evidence_by_edits(view: View, results: Iterable[Result]) -> tuple[TreeEvidence, ...]:
    """For a replay, which has no tree. A run in a folder that holds none of the edits is of other code."""
    top, edited = view.place.root or view.place.cwd, view.session.ledger.edits

    def is_here(folder: str) -> bool:
        return (
            not folder
            or within(folder, top)
            or within(view.place.cwd, folder)
            or any(within(path, folder) for path in edited)
        )

    results = sorted(results, key=lambda result: result.at)
    placed = (place_by_edits(view, result, top) for result in results if result.scratch or is_here(result.scope.folder))
    return (TreeEvidence(top, results=tuple(placed)),)
