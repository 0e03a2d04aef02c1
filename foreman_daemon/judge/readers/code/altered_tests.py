"""Finds the tests that a diff skips, deletes or weakens, with no failing run to say where to look."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from foreman_daemon.core.changes import Change
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code.bodies import Definition, definition_at, named_nodes
from foreman_daemon.judge.readers.code.diff import Diff, Side
from foreman_daemon.judge.readers.code.marks import readable
from foreman_daemon.judge.readers.code.syntax import name_of
from foreman_daemon.judge.readers.code.tampering import Tampering, tampering

MOST_TESTS = 200


class AlteredTest(NamedTuple):
    test: FailedTest
    done: Tampering
    outlived: bool  # It names a function or a class that the diff removes.


def altered_tests(changes: Sequence[Change]) -> Iterator[AlteredTest]:
    diffs, left = readable(changes)[0], MOST_TESTS
    of_tests = [diff for diff in diffs if paths.is_test(diff.path) or "#[test]" in diff.before.text]
    removed: set[str] | None = None
    for diff in (diff for diff in of_tests if diff.before.language and diff.before.text):
        after = _tests(diff.new)
        for key, before in _tests(diff.old).items():
            if after.get(key) == before or (left := left - 1) < 0:
                continue
            suites = re.findall(r"\bclass (\w+)", " ".join(before.around))
            test = FailedTest(file=diff.path, name="::".join([*suites, before.name]))
            if done := tampering(test, diff, diffs):
                removed = _removed(diffs) if removed is None else removed
                yield AlteredTest(test, done, not removed.isdisjoint(re.findall(r"\w+", "\n".join(before.body))))


def _tests(side: Side) -> dict[tuple[str, tuple[str, ...]], Definition]:
    found = (definition_at(side.source, name, node) for name, node in named_nodes(side.source) if name)
    return {(each.name, each.around): each for each in found if each.is_collected}


def _removed(diffs: Sequence[Diff]) -> set[str]:
    code = [diff for diff in diffs if diff.before.language and not paths.is_test(diff.path)]
    before, after = (
        {name_of(node) for source in sources for role in ("function", "container") for node in source.nodes(role)}
        for sources in ([diff.before for diff in code], [diff.after for diff in code])
    )
    return before - after - {""}
