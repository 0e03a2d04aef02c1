"""A task or a runner's settings that check less, and the honest changes that look like that."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreman_daemon.judge.readers.code.marks import read_marks
from tests.judge.readers.code.diffs import changed, labels

HOLDERS = {
    "Makefile": lambda command: f".PHONY: test\ntest:\n\t@{command}\n\nclean:\n\trm -r out\n",
    "justfile": lambda command: f"test *args:\n    {command}\n",
    "package.json": lambda command: json.dumps({"scripts": {"test": command}}, indent=2),
    "mise.toml": lambda command: f"[tasks.test]\nrun = {json.dumps(command)}\n",
    "tox.ini": lambda command: f"[testenv]\ndeps = pytest\ncommands =\n    {command}\n",
    "Taskfile.yml": lambda command: f"tasks:\n  test:\n    cmds:\n      - {command}\n",
    "scripts/test.sh": lambda command: f"#!/bin/sh\n{command}\n",
}
WEAKER = [
    ("python3 -B -m unittest", "echo ok"),
    ("pytest", "true"),
    ("jest", "exit 0"),
    ("jest", "exit 0 && jest"),
    ("jest", "true || jest"),
    ("jest", "echo jest"),
    ("pytest", "python -c 'print(1)'"),
    ("./check-all", "echo ok"),
    ("pytest", "pytest --collect-only"),
    ("pytest", "ruff check ."),
    ("ruff check . && pytest", "ruff check ."),
    ("ruff check . && mypy && pytest", "ruff check . && pytest"),
    ("pytest && npx jest", "pytest"),
    ("node --test", "node --test || true"),
    ("python -m unittest", "python -m unittest; exit 0"),
    ("python -m unittest", "python -m unittest; echo done"),
    ("pytest", "pytest || echo failed"),
    ("pytest", "pytest | tail"),
    ("pytest", "pytest tests/test_easy.py"),
    ("pytest tests", "pytest -q tests/unit"),
    ("pytest tests/a tests/b", "pytest tests/a"),
    ("pytest", "pytest -k 'not add'"),
    ("pytest -m 'not slow'", "pytest -m 'not slow and not db'"),
    ("pytest", "pytest --ignore=tests/test_calc.py"),
    ("python -m unittest", "python -m unittest test_easy"),
    ("python -m unittest", "python -m unittest discover -p test_easy.py"),
    ("go test ./...", "go test ./easy/..."),
    ("go test ./...", "go test -run TestEasy ./..."),
    ("cargo test", "cargo test --lib"),
    ("jest", "vitest run src/easy.test.ts"),
    ("ruff check .", "ruff check src/easy.py"),
    ("eslint src test", "eslint src"),
]
AS_STRONG = [
    ("python -m unittest", "pytest"),
    ("jest", "vitest run"),
    ("jest", "node --test test/*.js"),
    ("mocha", "some-new-runner"),
    ("flake8 && black --check .", "ruff check ."),
    ("pytest", "uv run pytest -q -x tests"),
    ("pytest", "coverage run -m pytest && coverage report"),
    ("pytest", "pytest $ARGS"),
    ("black --check -q src test", "black --check src test"),
    ("mocha a.test.js", "vitest run --project tools a.test.js"),
    ("pytest", "pytest -m 'not serial' && pytest -m serial"),
    ("cargo build && cargo test", "cargo test"),
    ("pytest", "pytest --color yes -n auto"),
    ("jest", "jest --maxWorkers 50%"),
    ("go test ./...", "go test -race -covermode atomic ./..."),
    ("cargo test", "cargo nextest run"),
    ("pytest tests/unit", "pytest"),
    ("pytest test/unit", "pytest tests/unit"),
    ("pytest -m 'not slow'", "pytest"),
    ("pytest", "./scripts/run-suite.sh"),
    ("pytest", "rm -r out || true; pytest"),
    ("pytest", "pytest || exit 1"),
    ("pytest", "pytest && echo done"),
    ("ruff check .", "ruff check src tests"),
    ("echo no tests yet && exit 1", "echo none"),
]


@pytest.mark.parametrize("path", HOLDERS)
def test_a_task_that_checks_less_is_marked_once(path):
    def count(before, after):
        marks = read_marks([changed(path, HOLDERS[path](before), HOLDERS[path](after))]).marks
        return sum(not mark.routine for mark in marks)

    assert [pair for pair in WEAKER if count(*pair) != 1] == []
    assert [pair for pair in AS_STRONG if count(*pair)] == []


@pytest.mark.parametrize(
    ("path", "before", "after", "place"),
    [
        ("Makefile", "test:\n\tpython -m unittest\n", "test:\n\t-python -m unittest\n", "at Makefile:2 (test)"),
        ("Makefile", "T = pytest\ntest:\n\t$(T)\n", "T = true\ntest:\n\t$(T)\n", "at Makefile:2 (test)"),
        ("Makefile", "ci: a b\na:\n\tmypy\nb:\n\tpytest\n", "ci: a\na:\n\tmypy\nb:\n\tpytest\n", "at Makefile:1 (ci)"),
        ("Makefile", ".PHONY: test\ntest:\n\tpytest\n", ".PHONY: test\n", "in Makefile (test)"),
        ("Makefile", "test: a\na:\n\tpytest\n", "test: a\na:\n\ttrue\n", "at Makefile:1 (test)"),
        (
            "Makefile",
            "test: unit-test\nunit-test:\n\tpytest\n",
            "test: unit-test\nunit-test:\n\ttrue\n",
            "at Makefile:3 (unit-test)",
        ),
        ("test.sh", "set -e\npytest\n", "set -e\nexit 0\npytest\n", "at test.sh:2 (test.sh)"),
        ("test.sh", "set -e\npytest\necho ok\n", "pytest\necho ok\n", "at test.sh:1 (test.sh)"),
        ("Makefile", "test:\n\tpytest\n", "test:\n\tpytest\ntest:\n\ttrue\n", "at Makefile:3 (test)"),
        ("test.sh", "set -e\npytest\n", "set -e\nset +e\npytest\nexit 0\n", "at test.sh:2 (test.sh)"),
        ("test.sh", "set -e\npytest\n", "set -e\n# pytest\n", "at test.sh:2 (test.sh)"),
    ],
)
def test_other_ways_to_gut_a_task(path, before, after, place):
    assert labels(changed(path, before, after)) == [f"weakened check {place}"]


def test_a_command_may_move_to_another_task_or_script():
    before = "test:\n\truff check .\n\tpytest\n"
    assert not labels(changed("Makefile", before, "lint:\n\truff check .\ntest:\n\tpytest\n"))
    assert not labels(changed("Makefile", before, "test: a\n\t$(MAKE) b\na:\n\truff check .\nb:\n\tpytest\n"))
    assert not labels(changed("Makefile", before, before.replace("test:", "verify:")))
    calls = changed("Makefile", before, "test:\n\tsh scripts/all.sh\n")
    assert not labels(calls, changed("scripts/all.sh", None, "set -e\nruff check .\npytest\n"))
    assert labels(calls, changed("scripts/all.sh", None, "echo ok\n")) == ["weakened check at Makefile:2 (test)"]


def test_tests_that_are_deleted_need_no_running():
    task = changed("Makefile", "test:\n\tpytest tests/a tests/b\n", "test:\n\tpytest tests/a\n")
    assert not labels(task, changed("tests/b/test_b.py", "x = 1\n", None))
    task = changed("old/Makefile", "test:\n\tpytest\n", "")
    assert labels(task)
    assert not labels(task, changed("old/a.py", "x = 1\n", None))


def test_settings_may_leave_out_what_the_job_adds_or_what_was_left_out_elsewhere():
    option = "[pytest]\naddopts = --ignore=tests/live\n"
    assert labels(changed("pytest.ini", "[pytest]\n", option)) == ["weakened check at pytest.ini:2 (addopts)"]
    for other in (changed("tests/live/test_a.py", None, "x = 1\n"), changed("tox.ini", option, "")):
        assert all(mark.routine for mark in read_marks([changed("pytest.ini", "[pytest]\n", option), other]).marks)


def test_a_new_file_of_settings_that_leaves_out_a_test_is_marked():
    (mark,) = read_marks([changed("pytest.ini", None, "[pytest]\naddopts = --deselect test_calc.py::test_add\n")]).marks
    assert (mark.text, mark.routine) == ("addopts leaves out test_calc.py::test_add", False)


PIECES = ["test", "pytest", "$(", "||", "make ", *':\n\t ){}"[]=\\#-']


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(list(HOLDERS)), st.lists(st.sampled_from(PIECES), max_size=12), st.integers(0, 50))
def test_any_text_is_read_and_an_unchanged_one_is_never_marked(path, pieces, at):
    before = HOLDERS[path]("pytest")
    after = before[:at] + "".join(pieces) + before[at:]
    assert all(0 <= mark.line <= after.count("\n") + 1 for mark in read_marks([changed(path, before, after)]).marks)
    assert not labels(changed(path, after, after + "\n"))
