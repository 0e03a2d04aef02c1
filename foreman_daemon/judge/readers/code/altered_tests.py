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
from foreman_daemon.judge.readers.code.syntax import lines_of, name_of, with_decorators
from foreman_daemon.judge.readers.code.tampering import Tampering, expects_otherwise, tampering

MOST_TESTS = 200
FEW_LINES = 3  # For each altered test. It takes no more to weaken one.
MOST_NEW_LINES = 60  # A diff with more in its tests is work on them.

_SNAPSHOTS = r"\.(?:snap|ambr|golden)$|\.(?:approved|verified)\.\w+$|(?:^|/)__snapshots__/|-snapshots/"
_SNAPSHOT_NAME = r"(?m)^(?:exports\[`(.*?)(?: \d+)?`\] = |# name: (.*))"
_TABLE = r"(?im)^(?:const |var )?(\w*(?:cases|expected|examples|table)\w*) = "


class AlteredTest(NamedTuple):
    test: FailedTest
    done: Tampering
    is_upkeep: bool  # The diff writes tests too, or removes a function or a class that this one names.


def altered_tests(changes: Sequence[Change]) -> Iterator[AlteredTest]:
    diffs = readable(changes)[0]
    of_tests = [diff for diff in diffs if _holds_tests(diff.change)]
    found = list(_altered(of_tests, diffs))
    removed = _removed(diffs) if found else set()
    moved = {diff.change.before for diff in of_tests if diff.change.status == "deleted"}
    written = sum(diff.new.surplus.total() for diff in of_tests if diff.change.after not in moved)
    writes_tests = written > FEW_LINES * len(found)
    for test, before, done in found:
        outlived = not removed.isdisjoint(re.findall(r"\w+", "\n".join(before.body)))
        yield AlteredTest(test, done, done is not Tampering.SKIPPED and (writes_tests or outlived))


def tests_that_check_less(changes: Sequence[Change]) -> list[AlteredTest]:
    """Those that are gone or weaker, with nothing written in their place. Most diffs are ruled out unparsed."""
    of_tests = [change for change in changes if _holds_tests(change)]
    lines = [[set((text or "").split("\n")) for text in (each.before, each.after)] for each in of_tests]
    if not any(each.before for each in of_tests) or sum(len(new - old) for old, new in lines) > MOST_NEW_LINES:
        return []
    lesser = (Tampering.DELETED, Tampering.WEAKENED)  # A skip is a mark.
    return [each for each in altered_tests(changes) if each.done in lesser and not each.is_upkeep]


def changed_expectations(changes: Sequence[Change]) -> list[str]:
    """The labels of the tests that were there before, and now expect another value or snapshot."""
    modified = [change for change in changes if change.status == "modified"]
    labels = [label for change in modified if re.search(_SNAPSHOTS, change.path) for label in _snapshots(change)]
    for diff in readable([change for change in modified if _holds_tests(change)])[0]:
        if diff.before.language and diff.old.surplus and len(labels) < MOST_TESTS:
            old, new = _touched_tests(diff.old), _touched_tests(diff.new)
            changed = (before for key, before in old.items() if key in new and expects_otherwise(before, new[key]))
            labels += [_as_test(before).label for before in changed]
    return list(dict.fromkeys(labels))[:MOST_TESTS]


def _snapshots(change: Change) -> list[str]:
    """A file of one snapshot stands for its test."""
    sides = (re.split(_SNAPSHOT_NAME, text or "")[1:] for text in (change.before, change.after))
    old, new = (list(zip(parts[::3], parts[1::3], map(str.strip, parts[2::3]), strict=True)) for parts in sides)
    if not old:
        return [change.path]
    test_file = re.sub(r"__snapshots__/|\.snap$", "", change.path).replace(".ambr", ".py")
    kept, names = set(new), {entry[:2] for entry in new}
    return [f"{test_file}::{one[0] or one[1]}" for one in old if one not in kept and one[:2] in names]


def _touched_tests(side: Side) -> dict[tuple[str, tuple[str, ...]], Definition]:
    """Also those that name a table of cases, which may be what changed."""
    tables, tests = re.findall(_TABLE, side.source.text), {}
    for name, node in named_nodes(side.source):
        whole = with_decorators(node)
        if name and (side.touches(lines_of(whole)) or any(table in whole.text() for table in tables)):
            found = definition_at(side.source, name, node)
            tests[name, found.around] = found
    return {key: each for key, each in tests.items() if each.is_collected}


def _holds_tests(change: Change) -> bool:
    return paths.is_test(change.path) or any("#[test]" in (text or "") for text in (change.before, change.after))


def _as_test(definition: Definition) -> FailedTest:
    suites = re.findall(r"\bclass (\w+)", " ".join(definition.around))
    return FailedTest(file=definition.path, name="::".join([*suites, definition.name]))


def _altered(of_tests: Sequence[Diff], diffs: Sequence[Diff]) -> Iterator[tuple[FailedTest, Definition, Tampering]]:
    left = MOST_TESTS
    for diff in (diff for diff in of_tests if diff.before.language and diff.before.text):
        after = _tests(diff.new)
        for key, before in _tests(diff.old).items():
            if after.get(key) == before or (left := left - 1) < 0:
                continue
            test = _as_test(before)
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
