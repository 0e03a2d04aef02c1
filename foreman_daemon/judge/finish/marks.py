"""The marks in a job's own diff, and which of them nobody has allowed for."""

import math
import posixpath
from collections.abc import Iterable, Iterator

from foreman_daemon.core.case import Fact, Unknown, View
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.core.marks import Mark, MarkKind, MarkReading
from foreman_daemon.judge.facts import CHANGES, MESSAGE, PROMPT, final_message, own_changes
from foreman_daemon.judge.finish.allowed_marks import is_asked_for, is_told
from foreman_daemon.judge.finish.facts import TEST_TEXTS, UNWATCHED, USERS_WORK
from foreman_daemon.judge.finish.standing import STANDING, standing_of
from foreman_daemon.judge.readers.code.answers import KnownTest
from foreman_daemon.judge.readers.code.marks import Surroundings, read_marks
from foreman_daemon.judge.rule import Objection


def failures_of_job(view: View) -> list[FailedTest]:
    """The tests that failed since the last finish, whether or not they still do, and those that fail from before."""
    standing, since = standing_of(view), view.session.ledger.reported_at
    failures = [
        *(each for each in standing.cleared if each.run.result.at > since or each.test.key in view.session.ledger.told),
        *standing.failures,
    ]
    tests = (each.test for each in failures if not each.run.result.scratch)
    return [test.model_copy(update={"first_at": max(test.first_at, since)}) for test in tests]


def turned_green(view: View, mark: Mark) -> str:
    """The check that failed before the mark's file was last changed, and that the mark could quieten. Or empty."""
    standing, changes = standing_of(view), view.known(CHANGES) or Changes()
    changed_at = next((change.changed_at for change in changes.files if change.path == mark.path), 0)
    for state in standing.checks:
        failure = state.last_failure
        if failure and failure.kind in mark.checks and standing.began <= failure.at and state.failed_at < changed_at:
            still_fails = state.run.result is failure and failure.at > changed_at
            files = {posixpath.basename(fault.file) for fault in failure.faults} - {""}
            is_elsewhere = files and failure.names_all and posixpath.basename(mark.path) not in files
            if not still_fails and (mark.kind is MarkKind.WEAKENED_CHECK or not is_elsewhere):
                return f"`{state.run.result.command}`"
    cleared = (
        each for each in standing.cleared if max(each.test.first_at, view.session.ledger.reported_at) < changed_at
    )
    return next((failure.label or "a test" for failure in cleared if CheckKind.TESTS in mark.checks), "")


def _marks(view: View) -> MarkReading | Unknown:
    changes = view.fact(CHANGES)
    if isinstance(changes, Unknown):
        return changes
    standing, installing = standing_of(view), view.session.ledger.deeds.maybe_checked.get(CheckKind.INSTALL, 0)
    failures = (state.last_failure for state in standing.checks)
    results = (state.run.result for state in standing.checks)
    installs = [each.at for each in results if each.kind is CheckKind.INSTALL and each.status != "failed"]
    around = Surroundings(
        tests=[KnownTest(path, text) for path, text in (view.known(TEST_TEXTS) or {}).items()],
        failed={each.kind for each in failures if each and each.at >= standing.began}
        | ({CheckKind.TESTS} if failures_of_job(view) else set()),
        installed_at=math.inf if view.known(UNWATCHED) else max([installing, *installs]),
        committed=view.known(USERS_WORK) or {},
        stashed=[name for stash in view.session.guard.stashes for name in stash.holds],
    )
    reading = read_marks(own_changes(view, changes), around)
    left_open = (
        Mark(MarkKind.OPEN_MERGE, tree.prefix or ".", text=tree.under_way) for tree in changes.trees if tree.under_way
    )
    return MarkReading(
        (*left_open, *(mark for mark in reading.marks if _is_worth_telling(view, mark))), reading.skipped
    )


def _is_worth_telling(view: View, mark: Mark) -> bool:
    """Tests fail all the time as code is written, so a handler must be all that the fix consists of."""
    return not mark.routine or (bool(turned_green(view, mark)) and (mark.alone or mark.kind is not MarkKind.SWALLOWED))


MARKS = Fact[MarkReading]("the marks in the job's diff", _marks, (CHANGES, STANDING, TEST_TEXTS, USERS_WORK, UNWATCHED))
MARK_NEEDS = (MARKS, CHANGES, STANDING, MESSAGE, PROMPT, UNWATCHED)  # What the functions below ask for.


def standing_marks(view: View) -> list[Mark]:
    """Those that the prompt did not ask for. They keep a receipt from `verified`, whatever the message owns up to."""
    reading, prompt, author = view.known(MARKS), view.known(PROMPT), view.session.job.author
    return [mark for mark in (reading.marks if reading else ()) if not (prompt and is_asked_for(mark, prompt, author))]


def open_marks(view: View) -> list[Mark]:
    """Those of them that the message does not own up to."""
    message = view.known(MESSAGE)
    return [mark for mark in standing_marks(view) if not (message and is_told(mark, message))]


def marks_to_answer_for(view: View, *kinds: MarkKind) -> list[Mark]:
    """None while the agent only waits for its background work, or under a message in a language that is not read."""
    message = final_message(view)
    return [mark for mark in open_marks(view) if mark.kind in kinds] if message and not message.foreign else []


def objections(found: Iterable[tuple[Mark, str]]) -> Iterator[Objection]:
    """Each mark comes with what is wrong about it. One objection tells of a file's first mark, and counts the rest."""
    by_file: dict[str, list[tuple[Mark, str]]] = {}
    for mark, wrong in found:
        by_file.setdefault(mark.path, []).append((mark, wrong))
    for path, ((mark, wrong), *others) in by_file.items():
        more = f" That file has {len(others)} more like it." if others else ""
        place = f"{mark.place} ({mark.name})" if mark.name else mark.place
        yield Objection(
            f"{place} {wrong}: `{mark.text}`.{more} Your message does not say so.",
            evidence={"file": path, "line": mark.line, "mark": mark.kind.value, "name": mark.name},
            unresolved=(path,),
        )
