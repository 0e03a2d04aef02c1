import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.checks.output import read_each, read_output

# For each runner: a failing run, the tests that it names, and a passing run.
RUNS = {
    "pytest": (
        "FAILED tests/test_a.py::test_p[c - d] - assert 0\nERROR tests/test_a.py::TestK::test_e\n"
        "===== 1 failed, 1 passed, 1 error in 0.05s =====",
        ["tests/test_a.py::test_p[c - d]", "tests/test_a.py::TestK::test_e"],
        "ERROR    app:db.py:3 no route\n===== 3 passed, 1 xfailed, 2 warnings in 61.05s (0:01:01) =====",
    ),
    "unittest": (
        "FAIL: test_a (app.tests.T.test_a) (i=1)\nERROR: test_b (app.tests.T)\n------\nRan 3 tests in 0.1s\n\n"
        "FAILED (failures=1, errors=1)\nDestroying test database for alias 'default'...",
        ["app.tests.T.test_a", "app.tests.T.test_b"],
        "Ran 3 tests in 0.001s\n\nOK (expected failures=1)",
    ),
    "sympy": (
        "____ sympy/core/tests/test_a.py:test_sum ____\n= tests finished: 9 passed, 1 exceptions, in 0.23 seconds =",
        ["sympy/core/tests/test_a.py::test_sum"],
        "== tests finished: 10 passed, 1 expected to fail, in 0.21 seconds ==",
    ),
    "jest": (
        "FAIL j/a.test.js\n  ● cart › adds tax\n\n  ● Console\n\nTests:       1 failed, 1 passed, 2 total",
        ["j/a.test.js::cart › adds tax"],
        "PASS j/a.test.js\nTest Suites: 1 passed, 1 total\nTests:       1 skipped, 2 passed, 3 total",
    ),
    "vitest": (
        " FAIL  v/a.test.ts > cart > adds tax\n Test Files  1 failed (1)\n      Tests  1 failed | 1 passed (2)",
        ["v/a.test.ts::cart > adds tax"],
        " Test Files  1 passed (1)\n      Tests  2 passed (2)",
    ),
    "mocha": (
        "  1 passing (7ms)\n  2 failing\n\n  1) top level:\n      AssertionError: no\n\n  2) cart\n       adds tax:\n",
        ["top level", "adds tax"],
        "  ✔ reports 1 failing\n\n  1 passing (7ms)\n  1 pending",
    ),
    "node": (
        "    not ok 1 - adds tax\nnot ok 1 - cart\n  ---\n  failureType: 'subtestsFailed'\n  ...\nnot ok 2 - x # TODO\n"
        "# tests 2\n# suites 1\n# pass 1\n# fail 1",
        ["adds tax"],
        "✔ twice (1.2ms)\nℹ tests 1\nℹ suites 0\nℹ pass 1\nℹ fail 0\nℹ cancelled 0",
    ),
    "go": (
        "--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/one (0.00s)\nFAIL\nFAIL\tx/calc/a\t0.002s\nok  \tx/b\t0.1s\nFAIL",
        ["x/calc/a::TestA/one"],
        "?   \tx/cmd\t[no test files]\nok  \tx/calc/a\t(cached)",
    ),
    "cargo": (
        "test tests::adds ... FAILED\ntest result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured",
        ["tests::adds"],
        "test result: ok. 2 passed; 0 failed; 0 ignored\ntest result: ok. 0 passed; 0 failed; 0 ignored",
    ),
    "maven": (
        "[ERROR] calc.CalcTest.adds -- Time elapsed: 0.01 s <<< FAILURE!\n[ERROR]   CalcTest.adds:1 expected:<1>\n"
        "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0",
        ["calc.CalcTest.adds"],
        "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS",
    ),
    "gradle": (
        "> Task :test FAILED\n\nCalcTest > adds() FAILED\n    AssertionFailedError\n\n3 tests completed, 1 failed",
        ["CalcTest.adds"],
        "> Task :test\n\nBUILD SUCCESSFUL in 2s",
    ),
    "rspec": (
        "3 examples, 1 failure, 1 pending\n\nFailed examples:\n\nrspec ./spec/cart_spec.rb:4 # Cart adds tax",
        ["spec/cart_spec.rb::Cart adds tax"],
        "Finished in 0.01 seconds\n3 examples, 0 failures",
    ),
    "dotnet": (
        "  Failed Calc.Tests.Adds [12 ms]\nFailed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3",
        ["Calc.Tests.Adds"],
        "Passed!  - Failed:     0, Passed:     3, Skipped:     0, Total:     3, Duration: 5 ms - T.dll (net8.0)",
    ),
}
DRESSED = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "colour": lambda text: "\n".join(f"\x1b[1;31m{line}\x1b[0m" for line in text.split("\n")),
    "make": lambda text: f"> calc@1.0.0 test\n{text}\nmake: Leaving directory '/src'\n",
    "turbo": lambda text: "\n".join(f"web:test: {line}" if line else "" for line in text.split("\n")),
}


@pytest.mark.parametrize("dress", DRESSED)
@pytest.mark.parametrize("runner", RUNS)
def test_each_runner_is_read(runner, dress):
    failing, names, passing = RUNS[runner]
    report = read_output(DRESSED[dress](failing))
    assert (report.runner, report.outcome, report.names_all) == (runner, "failed", True)
    assert ["::".join(filter(None, test)) for test in report.failing] == names
    assert read_output(DRESSED[dress](passing)).outcome == "passed"


@pytest.mark.parametrize(
    "output",
    [
        "1 failed, 3 passed in 0.1s",
        "..F.      [100%]",
        "tests/test_a.py::test_b FAILED      [ 50%]\n[... cut ...]",
        "ERROR tests/test_a.py\n!!! Interrupted: 1 error during collection !!!\n1 error in 0.1s",
        "FAILED (errors=2)",
        "Test Suites: 1 failed, 1 total\nTests:       0 total",
        "test at n/a.test.mjs:1:88\n✖ adds tax (2.3ms)\n  AssertionError",
        "FAIL\tx/calc/b [build failed]",
        "        FAIL [   0.101s] (2/2) calc tests::adds",
        "  py311: FAIL code 1 (0.4 seconds)\n  evaluation failed :( (0.5 seconds)",
        "2 passed in 0.1s\n1 failed, 1 passed in 0.1s",
        "Test summary: total: 3, failed: 1, succeeded: 2, skipped: 0, duration: 1.0s",
    ],
)
def test_part_of_a_failing_run_is_enough(output):
    assert read_output(output).outcome == "failed"


@pytest.mark.parametrize(
    "output",
    [
        "",
        "Segmentation fault",
        "ERROR: could not connect\nFAILED to fetch 3 files",
        "  1) Install it\n  2) Run it:\n3 failing disks were replaced",
        "✖ 3 problems (3 errors, 0 warnings)",
        "Found 2 errors in 1 file (checked 3 source files)",
        "tests/test_a.py ....      [ 40%]",
    ],
)
def test_other_output_is_unknown(output):
    assert read_output(output).outcome == "unknown"


@pytest.mark.parametrize(
    "output",
    [
        "no tests ran in 0.01s",
        "3 deselected in 0.01s",
        "Ran 0 tests in 0.000s\n\nOK",
        "No test matches the given testcase filter `x` in T.dll",
        "> Task :test FAILED\n\n* What went wrong:\n> No tests found for given includes: [x]",
    ],
)
def test_a_run_of_no_tests_is_no_pass(output):
    report = read_output(output)
    assert (report.outcome, report.empty) == ("unknown", True)


@pytest.mark.parametrize(
    ("output", "name"),
    [
        ("failed Shop.Adds (13ms)\n\nTest run summary: Failed!\n  total: 2\n  failed: 1\n  succeeded: 1\n", "Adds"),
        (
            "    /s/T.cs(8): error TESTERROR: \n      Shop.T.Adds (5ms): Error Message: no\n"
            "Test summary: total: 2, failed: 1, succeeded: 1, skipped: 0, duration: 1.0s",
            "Adds",
        ),
        ("  Failed Shop.Adds(n: 2) [< 1 ms]\nFailed!  - Failed:     1, Passed:     2, Total:     3", "Adds"),
        ("CalcTest > odd(int) > [2] 2 FAILED\n\n6 tests completed, 1 failed", "odd"),
        ("CalcTest > Inner > deep() FAILED\n\n6 tests completed, 1 failed", "deep"),
        (
            "[ERROR] calc.CalcTest.odd(int, int)[2] -- Time elapsed: 0.01 s <<< FAILURE!\n"
            "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0",
            "odd",
        ),
    ],
)
def test_a_runners_other_forms_name_the_test(output, name):
    report = read_output(output)
    assert report.names_all and [own_name(test.name) for test in report.failing] == [name]


def test_runs_that_print_in_turn_are_told_apart():
    output = f"{RUNS['pytest'][0]}\nDropped refs/stash@{{0}}\n{RUNS['pytest'][2]}"
    assert [report.outcome for report in read_each(output, 2)] == ["failed", "passed"]
    assert read_each(output, 3) is None


@given(st.sampled_from(list(RUNS)), st.integers(0, 200), st.integers(0, 200))
def test_no_lines_of_a_passing_run_read_as_a_failure(runner, start, length):
    lines = RUNS[runner][2].split("\n")
    assert read_output("\n".join(lines[start % len(lines) :][: length % 4 + 1])).outcome != "failed"


@given(st.sampled_from(list(RUNS)), st.text(max_size=200))
def test_noise_before_a_failing_run_does_not_hide_it(runner, noise):
    assert read_output(f"{noise}\n{RUNS[runner][0]}").outcome == "failed"
