"""Reads a job's changes for marks. One that was there before, in any of the changed files, is not the job's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from foreman_daemon.core.changes import Change
from foreman_daemon.core.marks import Mark, MarkReading, SkippedFile, SkipReason
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers.code.diff import Diff
from foreman_daemon.judge.readers.code.files import MOST_TEXT, why_unread
from foreman_daemon.judge.readers.code.patterns import pattern_marks

MOST_MARKS = 100
TEXT_LIMIT = 100


def read_marks(changes: Sequence[Change]) -> MarkReading:
    diffs, skipped = _readable(changes)
    marks = _added_patterns(diffs)
    return MarkReading(tuple(map(_redacted, marks[:MOST_MARKS])), tuple(skipped))


def _readable(changes: Sequence[Change]) -> tuple[list[Diff], list[SkippedFile]]:
    diffs, skipped, room = [], [], MOST_TEXT
    for change in changes:
        size = len(change.before or "") + len(change.after or "")
        if why := why_unread(change) or (SkipReason.PAST_LIMIT if size > room else None):
            skipped.append(SkippedFile(change.path, why))
        else:
            diffs.append(Diff(change))
            room -= size
    return diffs, skipped


def _added_patterns(diffs: Sequence[Diff]) -> list[Mark]:
    marks = [mark for diff in diffs for mark in pattern_marks(diff.new)]
    kinds = frozenset(mark.kind for mark in marks)
    old = [mark for diff in diffs for mark in pattern_marks(diff.old, kinds)] if marks else []
    return _without(marks, old)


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


def _redacted(mark: Mark) -> Mark:
    return replace(mark, text=excerpt(mark.text, TEXT_LIMIT), name=excerpt(mark.name, TEXT_LIMIT))
