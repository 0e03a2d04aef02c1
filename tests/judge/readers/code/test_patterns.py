"""Each pattern finds its examples, and no pattern of its kind finds their look-alikes."""

import pytest

from foreman_daemon.core.changes import Change
from foreman_daemon.judge.readers.code import collected, patterns, weakened_checks
from foreman_daemon.judge.readers.code.diff import Diff

PATTERNS = patterns.code_patterns()


def kinds_in(pattern, ending, text):
    path = f"{'tests' if pattern.files == 'other' else 'src'}/a.{ending}"
    return {mark.kind for mark in patterns.PatternFinder().marks(Diff(Change(path, "added", None, text + "\n")).new)}


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.kind)
def test_a_pattern_holds_to_its_examples(pattern, monkeypatch):
    kind = pattern.mark_kind
    assert pattern.finds
    assert pattern.passes
    assert [example for example in pattern.passes if kind in kinds_in(pattern, *example)] == []
    monkeypatch.setattr(patterns, "code_patterns", lambda: [pattern])
    assert [example for example in pattern.finds if kind not in kinds_in(pattern, *example)] == []


def marks_of(path, before, after):
    return list(weakened_checks.weakening_marks([Diff(Change(path, "modified", before, after))]))


@pytest.mark.parametrize("gate", weakened_checks.gates(), ids=lambda gate: gate.change)
def test_a_gate_holds_to_its_examples(gate, monkeypatch):
    assert gate.finds
    assert gate.passes
    assert [example for example in gate.passes if marks_of(*example)] == []
    monkeypatch.setattr(weakened_checks, "gates", lambda: [gate])
    assert [example for example in gate.finds if not any(mark.checks for mark in marks_of(*example))] == []


def fewer_tests(path, before, after):
    return list(collected.collection_marks([Diff(Change(path, "modified", before, after))]))


@pytest.mark.parametrize("selection", collected.selections(), ids=lambda selection: selection.tests)
def test_a_selection_holds_to_its_examples(selection, monkeypatch):
    assert selection.finds
    assert selection.passes
    assert [example for example in selection.passes if fewer_tests(*example)] == []
    monkeypatch.setattr(collected, "selections", lambda: [selection])
    assert [example for example in selection.finds if not fewer_tests(*example)] == []
