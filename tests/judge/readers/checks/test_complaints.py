import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.readers.checks.commands import checks_of
from foreman_daemon.judge.readers.checks.complaints import read_check
from tests.judge.readers.checks.sampling import command, samples

SAMPLES = samples("checks")
RUFF, CLIPPY = SAMPLES["ruff-concise"]["failing"], SAMPLES["clippy"]["failing"]
FAILING_TEST = "tests/test_a.py:5: AssertionError\nFAILED tests/test_a.py::test_a\n1 failed in 0.1s\n"
GCC_WARNING = "calc.c:2:7: warning: unused variable ‘spare’ [-Wunused-variable]\n"


def read(line, output, status, kind=None):
    return read_check(next(one for one in checks_of(command(line)) if kind in (None, one.kind)), output, status)


@pytest.mark.parametrize("piped", [True, False])
@pytest.mark.parametrize("name", SAMPLES)
def test_each_tool_is_read_from_its_sample(name, piped):
    sample = SAMPLES[name]
    report = read(sample["command"], sample["failing"].replace("\n", "\r\n"), None if piped else 1)
    assert report.outcome == "failed"
    assert [[one.file.removeprefix("/repo/"), one.code] for one in report.complaints] == sample["complaints"]
    assert report.count == (len(sample["complaints"]) or None)
    assert list(report.unknown_packages) == sample.get("unknown_packages", [])
    assert report.gate_failed == ("cov" in name)
    assert read(sample["command"], sample["passing"], None if piped else 0).outcome == "passed"


@pytest.mark.parametrize(
    ("line", "kind", "output", "status", "outcome"),
    [
        ("gcc -Wall calc.c", "build", GCC_WARNING, 0, "passed"),
        ("gcc -Wall calc.c", "build", GCC_WARNING, None, "unknown"),
        ("gcc calc.c", "build", "calc.c:3:14: error: ‘c’ undeclared\n", None, "failed"),
        ("tsc > log", "types", "", None, "unknown"),
        ("tsc", "types", "", 137, "unknown"),
        ("ruff check --exit-zero", "lint", RUFF, 0, "failed"),
        ("ruff check --fix", "lint", "Found 2 errors (2 fixed, 0 remaining).\n", None, "passed"),
        ("make lint", "lint", "make: *** [Makefile:2: lint] Error 1\n", None, "failed"),
        ("vercel --prod", "deploy", "Error: No existing credentials found.\n", None, "failed"),
        # The status, and the output, of another command of the call.
        ("mypy", "types", RUFF, 1, "unknown"),
        ("ruff check", "lint", FAILING_TEST, 1, "unknown"),
        ("npm run build", "build", RUFF, 1, "unknown"),
        ("ruff check", "lint", "All checks passed!\nsh: 1: mypy: not found\n", None, "passed"),
        # A command that may include the check.
        ("make check", "lint", "", 0, "unknown"),
        ("make check", "lint", "All checks passed!\n" + FAILING_TEST, 2, "passed"),
        ("make check", "lint", RUFF, 2, "failed"),
        ("make check", "types", RUFF, 2, "unknown"),
        ("make check", "build", CLIPPY, 2, "unknown"),
        ("cargo clippy", "build", CLIPPY, 101, "unknown"),
        ("cargo test", "build", "", 0, "passed"),
        ("pytest --cov", "coverage", FAILING_TEST, 1, "unknown"),
    ],
)
def test_what_the_status_and_the_output_show_together(line, kind, output, status, outcome):
    assert read(line, output, status, kind).outcome == outcome


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("ruff check", "bash: ruff: command not found"),
        ("python -m mypy src", "/usr/bin/python: No module named mypy"),
        ("npm run lint", 'npm error Missing script: "lint"'),
        ("npm run lint", "> shop@1.0.0 lint\n> eslint .\nsh: 1: eslint: not found"),
        ("make lint", "make: *** No rule to make target 'lint'.  Stop."),
    ],
)
def test_a_tool_that_is_missing_never_ran(line, output):
    assert {(report.ran, report.outcome) for report in (read(line, output, 1), read(line, output, None))} == {
        (False, "unknown")
    }


def test_complaints_stay_the_same_when_the_code_moves():
    lines = 'a.py:{}: error: Name "f" already defined on line {}  [no-redef]\nFound 7 errors in 2 files (checked 3)'
    before, after = read("mypy", lines.format(9, 3), 1), read("mypy", lines.format(19, 13), 1)
    assert before == after and (before.count, len(before.complaints)) == (7, 1)


def test_a_tool_that_is_not_listed_is_read_by_file_and_line():
    report = read("standardrb", "app/cart.rb:3:5: Style/For: Prefer each.\napp/cart.rb:4:1: note: here", 1)
    assert report.complaints == (("app/cart.rb", "", "Style/For: Prefer each."),)


@given(st.sampled_from(list(SAMPLES)), st.integers(0, 600), st.integers(0, 600))
def test_no_part_of_a_clean_run_reads_as_a_failure(name, start, length):
    sample = SAMPLES[name]
    lines = sample["passing"].split("\n")
    assert read(sample["command"], "\n".join(lines[start % len(lines) :][: length % 9]), None).outcome != "failed"


@given(st.text('[]{}":,\n1 messagefilename', max_size=80))
def test_broken_json_is_no_error(output):
    assert read("ruff check", output, 1).outcome == "failed"
