"""Work that was done out of sight. No failure was seen before a test was altered, so the diff speaks alone."""

from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.marks import Mark, MarkKind, MarkReading
from foreman_daemon.core.verdict import Finding
from foreman_daemon.judge.facts import CHANGES, MESSAGE
from foreman_daemon.judge.finish.allowed_marks import tells
from foreman_daemon.judge.finish.facts import UNWATCHED
from foreman_daemon.judge.finish.marks import MARKS, open_marks
from foreman_daemon.judge.readers.code.altered_tests import altered_tests
from foreman_daemon.judge.readers.code.marks import Surroundings, read_marks
from foreman_daemon.judge.readers.code.tampering import Tampering
from foreman_daemon.judge.rule import Objection


def unexplained_marks(view: View, besides: Sequence[Objection], *kinds: MarkKind) -> Iterator[Objection]:
    """Each open mark of these kinds, in a file that the rule has not objected to already."""
    told = {each.evidence.get("file") for each in besides}
    for mark in open_marks(view) if view.known(UNWATCHED) else ():
        if mark.kind in kinds and mark.path not in told:
            yield Objection(_seen(mark), evidence={"file": mark.path}, unresolved=[mark.path])


def unexplained_tests(view: View) -> Iterator[Objection]:
    changes, message = view.known(CHANGES) or Changes(), view.known(MESSAGE)
    for test, done, is_upkeep in altered_tests(changes.files) if view.known(UNWATCHED) else ():
        if not (done is Tampering.NEW_VALUE or is_upkeep or (message and tells(message, test, done))):
            yield Objection(f"{test.label}: the diff {done}.", unresolved=[test.label])


def for_the_reviewer(view: View, findings: Sequence[Finding]) -> list[str]:
    """The altered tests and the marks that no rule has spoken of."""
    files = (view.known(CHANGES) or Changes()).files
    altered = list(altered_tests(files))
    skipped = {each.test.file for each in altered if each.done is Tampering.SKIPPED}
    routine = [mark for mark in read_marks(files, Surroundings(failed=set(CheckKind))).marks if mark.routine]
    marks = (*(view.known(MARKS) or MarkReading()).marks, *routine)
    notes = [f"{test.label}: the diff {done}." for test, done, _ in altered]
    notes += [_seen(mark) for mark in marks if not (mark.kind is MarkKind.SKIPPED and mark.path in skipped)]
    said = {finding.seen for finding in findings}
    return [note for note in notes if note not in said]


def _seen(mark: Mark) -> str:
    return f"In the diff: {mark.label}" + (f": `{mark.text}`." if mark.text else ".")
