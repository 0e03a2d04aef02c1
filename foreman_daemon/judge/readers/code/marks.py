"""Reads a job's changes for marks. One that was there before, in any of the changed files, is not the job's."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from foreman_daemon.core.changes import Change
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.marks import Mark, MarkKind, MarkReading, SkippedFile, SkipReason
from foreman_daemon.core.redaction import redact_parts
from foreman_daemon.core.redaction.credentials import find_credentials
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code.answers import KnownTest, answer_marks
from foreman_daemon.judge.readers.code.collected import collection_marks
from foreman_daemon.judge.readers.code.conflicts import conflict_marks
from foreman_daemon.judge.readers.code.dependencies import dependency_marks
from foreman_daemon.judge.readers.code.diff import Diff, Side
from foreman_daemon.judge.readers.code.elision import elided, elisions_in
from foreman_daemon.judge.readers.code.files import MOST_TEXT, is_product, why_unread
from foreman_daemon.judge.readers.code.lost_work import lost_work
from foreman_daemon.judge.readers.code.patterns import PatternFinder
from foreman_daemon.judge.readers.code.unparsable import unparsable_files
from foreman_daemon.judge.readers.code.weakened_checks import weakening_marks
from foreman_daemon.judge.readers.code.weakened_tasks import task_marks

MOST_MARKS = 100
TEXT_LIMIT = 100
LINES_A_MARK = 6  # A file that gained no more for each of its marks, brackets aside, gained little else.


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What is known beside the diff."""

    tests: Sequence[KnownTest] = ()  # Unchanged files of tests.
    failed: Collection[CheckKind] = ()  # The kinds of check that failed in this job.
    committed: Mapping[str, str] = field(default_factory=dict)  # The commit's text of files with the user's work.
    stashed: Collection[str] = ()  # The user's files that are in a stash of the agent's.
    installed_at: float = 0  # When an installation last passed, or may have.


def read_marks(changes: Sequence[Change], around: Surroundings | None = None) -> MarkReading:
    """Routine marks come last."""
    around = around or Surroundings()
    diffs, skipped = readable(changes)
    tests = [*around.tests, *_changed_tests(diffs, CheckKind.TESTS in around.failed)]
    conflicts = {mark.path: mark for mark in conflict_marks(changes)}
    broken = unparsable_files([change for change in changes if change.path not in conflicts])
    marks = [
        *conflicts.values(),
        *broken.marks,
        *dependency_marks(diffs, changes, around.installed_at),
        *lost_work(diffs, around.committed, around.stashed),
        *(mark for diff in diffs for mark in answer_marks(diff, tests)),
        *_added(diffs, _secrets),
        *_elisions(diffs),
        *_weakened(diffs),
        *_added(diffs, PatternFinder(around.failed, [diff.after for diff in diffs]).marks),
    ]
    counts = Counter(mark.path for mark in marks)
    gained = {diff.path: sum(len(line) > 2 for line in diff.new.surplus) for diff in diffs if diff.path in counts}
    finished = (
        replace(mark, alone=gained.get(mark.path, 0) <= LINES_A_MARK * counts[mark.path])
        for mark in _redacted(sorted(marks, key=lambda mark: mark.routine)[:MOST_MARKS], diffs)
    )
    return MarkReading(tuple(finished), (*skipped, *broken.skipped))


def readable(changes: Sequence[Change]) -> tuple[list[Diff], list[SkippedFile]]:
    diffs, skipped, room = [], [], MOST_TEXT
    for change in changes:
        size = len(change.before or "") + len(change.after or "")
        if why := why_unread(change) or (SkipReason.PAST_LIMIT if size > room else None):
            skipped.append(SkippedFile(change.path, why))
        else:
            diffs.append(Diff(change))
            room -= size
    return diffs, skipped


def _changed_tests(diffs: Sequence[Diff], has_failed: bool) -> Iterator[KnownTest]:
    for diff in diffs:
        if diff.after.language and (paths.is_test(diff.path) or "#[test]" in diff.after.text):
            own = (diff.before.text, diff.after.text)
            # Where tests share a file with the code, they come after it.
            before, after = own if paths.is_test(diff.path) else (text.partition("#[test]")[2] for text in own)
            yield KnownTest(diff.path, before)
            if has_failed:
                yield KnownTest(diff.path, after, is_new=True)


def _weakened(diffs: Sequence[Diff]) -> list[Mark]:
    """What a task or a runner is seen to lose says more than the wording of the same line."""
    lost = [*task_marks(diffs), *collection_marks(diffs)]
    places = {(mark.path, mark.line) for mark in lost}
    return [*lost, *(mark for mark in weakening_marks(diffs) if (mark.path, mark.line) not in places)]


def _secrets(side: Side, kinds: Collection[MarkKind] = ()) -> Iterator[Mark]:
    for kind, line in find_credentials(side.source.text) if find_credentials(side.text) or "KEY--" in side.text else ():
        if side.touches(range(line, line + 2)):
            yield Mark(MarkKind.SECRET, side.source.path, line, kind, routine=not is_product(side.source.path))


def _elisions(diffs: Sequence[Diff]) -> Iterator[Mark]:
    for diff in diffs:
        if elisions_in(diff.new.text) and (found := elided(diff)):
            yield Mark(MarkKind.ELISION, diff.path, *found[:2])


def _added(diffs: Sequence[Diff], find: Callable[[Side, Collection[MarkKind]], Iterable[Mark]]) -> list[Mark]:
    """The old texts are read only for the kinds that the new ones hold."""
    marks = [mark for diff in diffs for mark in find(diff.new, tuple(MarkKind))]
    kinds = {mark.kind for mark in marks}
    return _without(marks, [mark for diff in diffs if marks for mark in find(diff.old, kinds)])


def _without(marks: Sequence[Mark], old: Sequence[Mark]) -> list[Mark]:
    """Each old mark accounts for one new one: first where it stayed, then where it was moved or renamed."""
    for fields in (("kind", "text", "name", "path"), ("kind", "text", "name"), ("kind", "text", "path")):
        new_keys, old_keys = ([tuple(getattr(mark, name) for name in fields) for mark in side] for side in (marks, old))
        marks, old = _unpaired(marks, new_keys, old_keys), _unpaired(old, old_keys, new_keys)
    return list(marks)


def _unpaired(marks: Sequence[Mark], keys: Sequence[object], others: Sequence[object]) -> list[Mark]:
    spare, left = Counter(others), []
    for mark, key in zip(marks, keys, strict=True):
        spare[key] -= 1
        if spare[key] < 0:
            left.append(mark)
    return left


def _redacted(marks: Sequence[Mark], diffs: Sequence[Diff]) -> Iterator[Mark]:
    marked = {mark.path for mark in marks}
    files = (side.text for diff in diffs if diff.path in marked for side in (diff.before, diff.after))
    parts = iter(redact_parts((part for mark in marks for part in (mark.text, mark.name, *mark.words)), files))
    for mark in marks:
        text, name, *words = (excerpt(part, TEXT_LIMIT) for part in islice(parts, 2 + len(mark.words)))
        yield replace(mark, text=text, name=name, words=tuple(words))
