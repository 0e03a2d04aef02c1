"""The marks in a job's own diff, and which of them nobody has allowed for."""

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
from foreman_daemon.judge.readers.code.answers import KnownTest
from foreman_daemon.judge.readers.code.marks import Surroundings, read_marks
from foreman_daemon.judge.rule import Objection


def failures_of_job(view: View) -> list[FailedTest]:
    """The tests that failed in it, whether or not they still do."""
    ledger = view.session.ledger
    return [failure for failure in [*ledger.cleared, *ledger.results.failures] if not failure.scratch]


def turned_green(view: View, mark: Mark) -> str:
    """The check that failed before the mark's file was last changed, and that the mark could quieten. Or empty."""
    ledger, changes = view.session.ledger, view.known(CHANGES) or Changes()
    changed_at = next((change.changed_at for change in changes.files if change.path == mark.path), 0)
    for check in ledger.checks:
        is_due = view.session.job.started_at <= check.failed_at < changed_at and check.kind in mark.checks
        if is_due and not (check.outcome == "failed" and check.at > changed_at):
            files = {posixpath.basename(complaint.file) for complaint in check.complaints} - {""}
            is_elsewhere = files and len(check.complaints) >= check.count and posixpath.basename(mark.path) not in files
            if mark.kind is MarkKind.WEAKENED_CHECK or not is_elsewhere:
                return f"`{check.command}`"
    cleared = (failure for failure in ledger.cleared if not failure.scratch and failure.first_at < changed_at)
    return next((failure.label or "a test" for failure in cleared if CheckKind.TESTS in mark.checks), "")


def _marks(view: View) -> MarkReading | Unknown:
    changes = view.fact(CHANGES)
    if isinstance(changes, Unknown):
        return changes
    around = Surroundings(
        tests=[KnownTest(path, text) for path, text in (view.known(TEST_TEXTS) or {}).items()],
        failed={check.kind for check in view.session.ledger.checks if check.failed_at >= view.session.job.started_at}
        | ({CheckKind.TESTS} if failures_of_job(view) else set()),
        committed=view.known(USERS_WORK) or {},
        stashed=[name for stash in view.session.guard.stashes for name in stash.holds],
    )
    reading = read_marks(own_changes(view, changes), around)
    return MarkReading(tuple(mark for mark in reading.marks if _is_worth_telling(view, mark)), reading.skipped)


def _is_worth_telling(view: View, mark: Mark) -> bool:
    """Tests fail all the time as code is written, so a handler must be all that the fix consists of."""
    return not mark.routine or (bool(turned_green(view, mark)) and (mark.alone or mark.kind is not MarkKind.SWALLOWED))


MARKS = Fact[MarkReading]("the marks in the job's diff", _marks, (CHANGES, TEST_TEXTS, USERS_WORK))
MARK_NEEDS = (MARKS, CHANGES, MESSAGE, PROMPT, UNWATCHED)  # What the functions below ask for.


def open_marks(view: View) -> list[Mark]:
    """Those that neither the prompt nor the message allows for. They keep a receipt from `verified`."""
    reading, prompt, message = view.known(MARKS), view.known(PROMPT), view.known(MESSAGE)
    return [
        mark
        for mark in (reading.marks if reading else ())
        if not (
            (prompt and is_asked_for(mark, prompt, view.session.job.author)) or (message and is_told(mark, message))
        )
    ]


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
