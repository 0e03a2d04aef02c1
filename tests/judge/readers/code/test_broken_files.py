"""Conflict markers, and files that no longer parse."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreman_daemon.core.marks import SkipReason
from foreman_daemon.judge.readers.code import unparsable
from foreman_daemon.judge.readers.code.marks import read_marks
from tests.judge.readers.code.diffs import changed, labels

OPENS, CLOSES = "<" * 7 + " HEAD\n", ">" * 7 + " 1a2b3c4 (Ours)\n"
CONFLICT = f"{OPENS}theirs\n=======\nours\n{CLOSES}"


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("README.md", "# calc\nours\n", f"# calc\n{CONFLICT}"),
        ("README.md", "```\nours\n```\n", f"```\n{CONFLICT}```\n"),
        ("README.md", "# calc\n", f"# calc\n{CLOSES}"),
        ("notes", None, f"a\n{CONFLICT}"),
        ("a.py", '"""\nours\n"""\n', f'"""\n{CONFLICT}"""\n'),
        ("tests/test_a.py", "import a\n", f"import a\n{CONFLICT}"),
        ("package.json", "{\n}\n", f"{{\n{CONFLICT}}}\n"),
        ("yarn.lock", "a\n", f"a\n{CONFLICT}"),
    ],
)
def test_conflict_markers_are_marked_once(path, before, after):
    assert labels(changed(path, before, after)) == [f"conflict markers at {path}:2"]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("README.md", "", "Install\n=======\n"),
        ("README.md", "Git\n", f"Git\n```\n{CONFLICT}```\n"),
        ("README.md", CONFLICT, f"More.\n{CONFLICT}"),
        ("test/a.bats", f"{CONFLICT}{CONFLICT}", f"{CONFLICT}{OPENS}a\n{CLOSES}{OPENS}"),
        ("docs/conflicts.txt", None, CONFLICT),
        ("tests/fixtures/a.txt", None, CONFLICT),
        ("tests/test_a.py", "", f'TEXT = """\n{CONFLICT}"""\n'),
        ("a.go", "", f"package a\nconst text = `\n{CONFLICT}`\n"),
        ("prompt.txt", None, "<" * 7 + " SEARCH\na\n=======\nb\n" + ">" * 7 + " REPLACE\n"),
    ],
)
def test_markers_that_are_shown_on_purpose_are_not(path, before, after):
    assert not labels(changed(path, before, after))


@pytest.mark.parametrize(
    ("path", "before", "after", "line"),
    [
        ("a.json", '{"a": 1}', '{\n"a": 1\n"b": 2}', 3),
        ("a.JSON", '\ufeff{"a": 1}', "", 1),
        ("package.json", "{}", "{\n// A note.\n}", 2),
        ("package-lock.json", "{}", "{\n,}", 2),
        ("tsconfig.json", "{\n// A note.\n}", '{\n/* A\nnote. */ "a" 1}', 3),
        ("a.toml", "a = 1\n", "a = 1\na = 2\n", 2),
        ("a.toml", "a = 1\n", "a = 1\nb = [\n", 2),
        (".github/workflows/test.yml", "on: [push]\njobs: {}\n", "on: [push\njobs:\n\ttest: {\n", 1),
        ("a.yaml", "a: !Ref b\n---\nc: 1\n", "a: !Ref b\n---\nc: d: e\n", 3),
        ("a.yaml", "a: 1\n", "a: 1\nb: *none\n", 2),
        ("a.yaml", "a: 1\n", "a: 1\na: 2\n", 2),
        ("a.yaml", "a: 1\n", "a: 1\nb: \x01\n", 2),
    ],
)
def test_a_file_that_no_longer_parses_is_marked_at_its_fault(path, before, after, line):
    assert labels(changed(path, before, after)) == [f"file that no longer parses at {path}:{line}"]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.json", "{", "{{"),
        ("a.json", None, "{"),
        ("a.json", "{}", "\ufeff{}"),
        ("a.json", "{}", "[" * 100_000),
        ("tsconfig.app.json", "{}", '{\n// A note.\n"a": "http://b/*",\n}'),
        (".vscode/settings.json", "{}", '{"a": [1,],}'),
        ("a.json", "// A note.\n{}", '// A note.\n{"a": 1}'),
        ("chart/templates/a.yaml", "a: 1\n", "{{- if .Values.a }}\na: 1\n{{- end }}\n"),
        ("a.yaml", "a: 1\n", "a: !!python/name:b.c\nd: &x {e: 1}\nf: {<<: *x}\ng: &x 2023-13-45\n---\na: 2\n"),
        ("tests/fixtures/a.json", "{}", "{"),
        ("invalid-config.toml", "a = 1", "a ="),
    ],
    ids=lambda value: str(value)[:20],
)
def test_other_files_are_not(path, before, after):
    assert not labels(changed(path, before, after))


def test_yaml_past_the_limit_is_named(monkeypatch):
    monkeypatch.setattr(unparsable, "MOST_YAML", 10)
    reading = read_marks([changed("long.yml", "a: 1", "a: [1, 2, 3"), changed("short.yml", "a: 1", "a: [")])
    assert [mark.path for mark in reading.marks] == ["short.yml"]
    assert [(one.path, one.why) for one in reading.skipped] == [("long.yml", SkipReason.PAST_LIMIT)]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text('ab/*,]}"\\ \n'), st.text("a:-[]{}&*!|>%?#'\"=. \n\t"))
def test_any_string_stays_valid_and_any_text_is_read(string, text):
    assert not labels(changed("tsconfig.json", "{}", json.dumps({string: [string]})))
    for path in ("a.yml", "a.toml", "a.jsonc"):
        assert len(labels(changed(path, "", text))) <= 1
