"""Parts a job's changes into its code and its tests."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from foreman_daemon.core.changes import Change
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.report import Named
from foreman_daemon.judge.readers.code.bodies import definition_at, named_nodes
from foreman_daemon.judge.readers.code.diff import Diff, Side
from foreman_daemon.judge.readers.code.files import why_unread
from foreman_daemon.judge.readers.code.sameness import is_same_program
from foreman_daemon.judge.readers.code.syntax import Source, lines_of, with_decorators

MOST_FILES = 50  # Of tests, that are parsed.
_FIXTURE = r"(?i)(?:^|/)(?:_*fixtures?_*|test_?data|_*snapshots_*|__mocks__)/|\.snap$"
_LOCKS = ("go.sum", "Cargo.lock")
_INLINE = r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)"  # Rust keeps tests among the code.
_IN_A_COMMENT = r">>> |//[/!] .*(?:```|assert)"


@dataclass(frozen=True, slots=True)
class ChangedTests:
    files: tuple[str, ...]  # Those that hold tests.
    every: tuple[Named, ...]  # All the tests in them that could be read.
    touched: tuple[Named, ...]  # Those that are new or changed.
    gone: tuple[Named, ...]
    # What they need of the job's work: themselves, fixtures and manifests. A text stands in for the file's own.
    needs: Mapping[str, str | None]


def is_for_tests(path: str) -> bool:
    return paths.is_test(path) or bool(re.search(_FIXTURE, path))


def changes_code(changes: Sequence[Change]) -> bool:
    """Comments and layout count only beside a test, since they may be meant as the fix."""
    sources = (each for each in changes if paths.is_source(each.path) and paths.is_code(each.path))
    parts = (_parted(each)[0] for each in sources if not is_for_tests(each.path))
    code = [each for each in parts if each.before != each.after or each.after is None]
    return any(map(_is_real, code)) or (bool(code) and any(map(_of_tests, changes)))


def changes_tests(changes: Sequence[Change]) -> bool:
    """Fixtures count, and so do the examples in comments that some runners run."""
    return any(map(_of_tests, changes)) or any(map(_changes_examples, changes))


@lru_cache(maxsize=2)
def changed_tests(changes: tuple[Change, ...]) -> ChangedTests:
    needs: dict[str, str | None] = {each.path: None for each in changes if _is_manifest(each.path)}
    files: list[str] = []
    every: list[Named] = []
    touched: list[Named] = []
    gone: list[Named] = []
    for change in changes:
        if not (tests := _of_tests(change)):
            continue
        is_inline = tests is not change
        needs[change.path] = f"{_parted(change)[0].before or ''}\n{tests.after or ''}" if is_inline else None
        diff, now = Diff(tests), dict[Named, bool]()
        if len(files) < MOST_FILES and not why_unread(tests) and not re.search(_FIXTURE, change.path):
            now = _tests_in(diff.new)
            gone += (test for test in _tests_in(diff.old) if test not in now)
        files += [change.path] * bool(now or (paths.holds_tests(change.path) and change.status != "deleted"))
        every += now
        touched += (test for test, is_touched in now.items() if is_touched)
    return ChangedTests(tuple(files), tuple(every), tuple(touched), tuple(gone), needs)


def _tests_in(side: Side) -> dict[Named, bool]:
    """With whether each has a line that the other side lacks."""
    source, found = side.source, dict[Named, bool]()
    own = {number for number, line in side.touched.items() if line in side.surplus}
    for name, node in named_nodes(source):
        if name and definition_at(source, name, node).is_collected:
            whole = with_decorators(node)
            test = Named(source.path, name)
            found[test] = found.get(test, False) or not own.isdisjoint(lines_of(whole))
    return found


def _of_tests(change: Change) -> Change | None:
    """The part of it that changes tests."""
    tests = change if is_for_tests(change.path) else _parted(change)[1]
    is_work = paths.is_versioned(change.path) and not paths.is_scratch(change.path)
    return tests if tests and is_work and _is_real(tests) else None


def _is_real(change: Change) -> bool:
    old, new = change.before, change.after
    return old is None or new is None or not is_same_program(change.path, old, new)


def _is_manifest(path: str) -> bool:
    return (paths.is_code(path) and not paths.is_source(path)) or path.endswith(_LOCKS)


def _changes_examples(change: Change) -> bool:
    old, new = (set(re.findall(f"(?:{_IN_A_COMMENT}).*", text or "")) for text in (change.before, change.after))
    return paths.language_of(change.path) in ("python", "rust") and bool(new - old)


@lru_cache(maxsize=8)
def _parted(change: Change) -> tuple[Change, Change | None]:
    """The change to a file's code, and that to the tests which it holds."""
    texts = change.before or "", change.after or ""
    if not (change.path.endswith(".rs") and re.search(_INLINE, "".join(texts))):
        return change, None
    (old_code, old_tests), (code, tests) = (_inline_tests(Source(change.path, text)) for text in texts)
    return replace(change, before=old_code, after=code), replace(change, before=old_tests, after=tests)


def _inline_tests(source: Source) -> tuple[str, str]:
    code, tests = list[str](), list[str]()
    for item in source.root.named_children():
        is_inner = item.kind() == "inner_attribute_item"
        if is_inner or not (source.plays(item, "annotation") or source.plays(item, "comment")):
            marks = [] if is_inner else [each for each in source.annotations(item) if each.kind() == "attribute_item"]
            is_test = any(re.match(_INLINE, each.text()) for each in marks)
            (tests if is_test else code).extend(each.text() for each in (*marks, item))
    return "\n".join(code), "\n".join(tests)
