"""Follows a test that was renamed, or moved to another file."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from foreman_daemon.core.changes import Change
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.code.bodies import Definition, definition_at, find_test, named_nodes
from foreman_daemon.judge.readers.code.diff import Diff
from foreman_daemon.judge.readers.code.files import why_unread

LEAST_LIKENESS = 0.7  # The share of their words and values that two versions of one test have in common.
MOST_CANDIDATES = 50


def renamed(failure: FailedTest, changes: Sequence[Change]) -> FailedTest | None:
    """The same failure under the test's present file and name, if the job has changed either."""
    diffs = [Diff(change) for change in changes if not why_unread(change)]
    name = own_name(failure.name)
    for diff in (diff for diff in diffs if may_hold(diff, failure)):
        if not name and diff.path == failure.file and (path := moved_file(diff, diffs)):
            return failure.model_copy(update={"file": path})
        before = find_test(diff.before, name, failure.name) if name else None
        if before and not find_test(diff.after, name, failure.name) and (after := moved_test(before, diff, diffs)):
            file = after.path if failure.file and after.path != diff.path else failure.file
            suite, _, rest = failure.name.rpartition(before.name)
            present = f"{suite}{after.name}{rest}" if after.path == diff.path else f"{after.name}{rest}"
            return failure.model_copy(update={"file": file, "name": present})
    return None


def may_hold(diff: Diff, failure: FailedTest) -> bool:
    is_its_file = posixpath.basename(diff.path) == posixpath.basename(failure.file)
    return bool(diff.after.language) and (is_its_file or not paths.is_source(failure.file))


def moved_file(diff: Diff, others: Sequence[Diff]) -> str | None:
    """Where a deleted file of tests now is."""
    added = [other for other in others if other.change.status == "added" and _holds_tests(other)]
    alike = (other.path for other in added if _likeness([diff.before.text], [other.after.text]) >= LEAST_LIKENESS)
    return next(alike, None) if diff.change.status == "deleted" else None


def moved_test(before: Definition, diff: Diff, others: Sequence[Diff]) -> Definition | None:
    """The same test in another file, or under another name that a runner still collects."""
    places = [diff, *(other for other in others if other is not diff and _holds_tests(other))]
    for other in places[1:]:
        if not find_test(other.before, before.name) and (found := find_test(other.after, before.name)):
            return found
    fresh = (one for place in places for one in _new_tests(place))
    candidates = [one for one, _ in zip(fresh, range(MOST_CANDIDATES), strict=False)]
    best = max(candidates, key=lambda one: _likeness(before.body, one.body), default=None)
    return best if best and _likeness(before.body, best.body) >= LEAST_LIKENESS else None


def _holds_tests(diff: Diff) -> bool:
    """Python's runners find tests by the file's name, and not by its folder."""
    is_found = paths.holds_tests(diff.path) if diff.path.endswith(".py") else paths.is_test(diff.path)
    return bool(diff.after.language and diff.after.text) and (is_found or "#[test]" in diff.after.text)


def _new_tests(diff: Diff) -> Iterator[Definition]:
    old = {name for name, _ in named_nodes(diff.before)}
    found = (definition_at(diff.after, name, node) for name, node in named_nodes(diff.after) if name not in old)
    return (one for one in found if one.is_collected)


def _likeness(one: Sequence[str], other: Sequence[str]) -> float:
    first, second = (Counter(re.findall(r"\w+|[=!<>]=", "\n".join(lines))) for lines in (one, other))
    return 2 * (first & second).total() / max(1, first.total() + second.total())
