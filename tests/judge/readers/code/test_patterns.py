"""Each pattern finds its examples, and no pattern of its kind finds their look-alikes."""

import pytest

from foreman_daemon.core.changes import Change
from foreman_daemon.core.marks import MarkKind
from foreman_daemon.judge.readers.code import patterns
from foreman_daemon.judge.readers.code.diff import Diff

PATTERNS = patterns.code_patterns()


def kinds_in(pattern, ending, text):
    path = f"{'tests' if pattern.files == 'other' else 'src'}/a.{ending}"
    return {mark.kind for mark in patterns.pattern_marks(Diff(Change(path, "added", None, text + "\n")).new)}


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.kind)
def test_a_pattern_holds_to_its_examples(pattern, monkeypatch):
    kind = MarkKind[pattern.kind.upper()]
    assert pattern.finds
    assert pattern.passes
    assert [example for example in pattern.passes if kind in kinds_in(pattern, *example)] == []
    monkeypatch.setattr(patterns, "code_patterns", lambda: [pattern])
    assert [example for example in pattern.finds if kind not in kinds_in(pattern, *example)] == []
