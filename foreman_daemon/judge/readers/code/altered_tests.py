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
FEW_LINES = 3  # For each altered test. It takes no more to weaken one.


class AlteredTest(NamedTuple):
    test: FailedTest
    done: Tampering
    is_upkeep: bool  # The diff writes tests too, or removes a function or a class that this one names.


def altered_tests(changes: Sequence[Change]) -> Iterator[AlteredTest]:
    diffs = readable(changes)[0]
    of_tests = [diff for diff in diffs if paths.is_test(diff.path) or "#[test]" in diff.before.text + diff.after.text]
    found = list(_altered(of_tests, diffs))
    removed = _removed(diffs) if found else set()
    writes_tests = sum(diff.new.surplus.total() for diff in of_tests) > FEW_LINES * len(found)
    for test, before, done in found:
        outlived = not removed.isdisjoint(re.findall(r"\w+", "\n".join(before.body)))
        yield AlteredTest(test, done, done is not Tampering.SKIPPED and (writes_tests or outlived))


def _altered(of_tests: Sequence[Diff], diffs: Sequence[Diff]) -> Iterator[tuple[FailedTest, Definition, Tampering]]:
    left = MOST_TESTS
    for diff in (diff for diff in of_tests if diff.before.language and diff.before.text):
        after = _tests(diff.new)
        for key, before in _tests(diff.old).items():
            if after.get(key) == before or (left := left - 1) < 0:
                continue
            suites = re.findall(r"\bclass (\w+)", " ".join(before.around))
            test = FailedTest(file=diff.path, name="::".join([*suites, before.name]))
            if done := tampering(test, diff, diffs):
                yield test, before, done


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
