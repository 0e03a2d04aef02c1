import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.checks.general import settled
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.checks.output import read_each, read_output
from foreman_daemon.judge.readers.checks.runners import RUNNERS
from tests.judge.readers.checks.sampling import command, samples

SAMPLES, UNLISTED = samples("runners"), samples("unlisted")
RULE = "-" * 70 + "\n"
LOADING = (
    f"ERROR: test_cart (unittest.loader._FailedTest.test_cart)\n{RULE}"
    "ImportError: Failed to import test module: test_cart\nTraceback (most recent call last):\n"
    '  File "/usr/lib/python3.11/unittest/loader.py", line 162, in loadTestsFromName\n'
    "    module = __import__(module_name)\n             ^^^^^^^^^^^^^^^^^^^^^^^\n"
)
NO_MODULE = f"{LOADING}ModuleNotFoundError: No module named 'tests.test_cart'\n\n\n{RULE}"
BROKEN_MODULE = (
    f'{LOADING}  File "/repo/tests/test_cart.py", line 1, in <module>\n    import tax\n'
    f"ModuleNotFoundError: No module named 'tax'\n\n\n{RULE}"
)
NO_ATTRIBUTE = (
    f"ERROR: test_ad (unittest.loader._FailedTest)\n{RULE}"
    f"AttributeError: type object 'CartTest' has no attribute 'test_ad'\n\n{RULE}"
)
DRESSED = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "colour": lambda text: "\n".join(f"\x1b[1;31m{line}\x1b[0m" for line in text.split("\n")),
    "make": lambda text: f"> calc@1.0.0 test\n{text}\nmake: Leaving directory '/src'\n",
    "turbo": lambda text: "\n".join(f"web:test: {line}" if line else "" for line in text.split("\n")),
    "act": lambda text: "\n".join(f"[CI/test]   | {line}" for line in text.split("\n")),
}


@pytest.mark.parametrize("dress", DRESSED)
@pytest.mark.parametrize("runner", [runner for runner in RUNNERS if runner.hints], ids=lambda runner: runner.name)
def test_each_runner_is_read_from_its_sample(runner, dress):
    sample = SAMPLES[runner.name]
    assert selection_of(command(sample["command"])).language in (runner.language, "")
    report = read_output(DRESSED[dress](sample["failing"]))
    assert (report.runner, report.outcome, report.names_all) == (runner.name, "failed", bool(sample["names"]))
    assert ["::".join(filter(None, test)) for test in report.failing] == sample["names"]
    report = read_output(DRESSED[dress](sample["passing"]))
    assert (report.runner, report.outcome) == (runner.name, "passed")


@pytest.mark.parametrize("name", UNLISTED)
def test_a_runner_that_is_not_listed_is_read_with_no_status(name):
    outputs = [UNLISTED[name]["failing"], UNLISTED[name]["passing"]]
    assert [settled(read_output(output), output, None).outcome for output in outputs] == ["failed", "passed"]


@pytest.mark.parametrize(
    "summary",
    [
        "Fehler! : Fehler: {}, erfolgreich: 6, übersprungen: 0, gesamt: 7, Dauer: 9 ms - My.Shop.Tests.dll (net8.0)",
        "échec :     {}, réussite :     6, ignorée(s) :     0, total :     7, durée : 9 ms - T.dll (net8.0)",
        "Con error:     {}, Superado:     6, Omitido:     0, Total:     7, Duración: 9 ms - T.dll (net8.0)",
        "не пройдено     {}, пройдено     6, пропущено     0, всего     7, длительность 9 ms. - T.dll (net8.0)",
        "失敗:     {}、合格:     6、スキップ:     0、合計:     7、期間: 9 ms - T.dll (net8.0)",
        "失败:     {}，通过:     6，已跳过:     0，总计:     7，持续时间: 9 ms - T.dll (net8.0)",
        "[info] Tests: succeeded 6, failed {}, canceled 0, ignored 0, pending 0",
        "[ FAIL {} | WARN 0 | SKIP 0 | PASS 6 ]",
        "Executed 7 out of 7 tests: 6 tests pass and {} fails locally.",
        "Build Summary: 3/3 steps succeeded; 6/6 tests passed; {} failed",
    ],
)
def test_counts_are_read_in_any_wording(summary):
    bad, good = read_output(summary.format(1)), read_output(summary.format(0))
    assert (bad.outcome, bad.passed, bad.failed, good.outcome) == ("failed", 6, 1, "passed")


@pytest.mark.parametrize(
    ("output", "status", "outcome"),
    [
        ("done", 0, "passed"),
        ("done", None, "unknown"),
        ("Some tests failed.", None, "failed"),
        ("FAIL in (adds) (core_test.clj:6)", 1, "failed"),
        ("FAIL in (adds) (core_test.clj:6)", 137, "unknown"),
        ("could not connect to the database", 1, "unknown"),
        ("Suite one: 3 tests passed\nSegmentation fault", 2, "unknown"),
        ("no tests ran in 0.01s", 0, "unknown"),
    ],
)
def test_the_status_settles_what_the_output_leaves_open(output, status, outcome):
    assert settled(read_output(output), output, status).outcome == outcome


@pytest.mark.parametrize(
    ("output", "outcome", "names"),
    [
        (NO_MODULE + "Ran 1 test in 0.1s\n\nFAILED (errors=1)", "unknown", []),
        (NO_MODULE.split("\n", 4)[4] + "Ran 1 test in 0.1s\n\nFAILED (errors=1)", "unknown", []),
        (NO_ATTRIBUTE + "Ran 5 tests in 0.1s\n\nFAILED (errors=1)", "passed", []),
        (
            NO_MODULE + "FAIL: test_a (t.T)\nRan 2 tests in 0.1s\n\nFAILED (failures=1, errors=1)",
            "failed",
            ["t.T.test_a"],
        ),
        (BROKEN_MODULE + "Ran 1 test in 0.1s\n\nFAILED (errors=1)", "failed", ["test_cart"]),
        (NO_MODULE + BROKEN_MODULE + "Ran 2 tests in 0.1s\n\nFAILED (errors=2)", "failed", ["test_cart"]),
    ],
)
def test_a_mistyped_label_is_no_failure_but_a_broken_import_is(output, outcome, names):
    report = read_output(output)
    assert (report.outcome, [test.name for test in report.failing]) == (outcome, names)
    assert (report.empty, report.failed) == (outcome == "unknown", len(names))


@pytest.mark.parametrize(
    ("output", "counts"),
    [
        (
            "ERROR    app:db.py:3 no route\n== 3 passed, 2 skipped, 4 deselected, 1 xfailed in 61.05s (0:01:01) ==",
            (3, 2, 4),
        ),
        ("test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured; 7 filtered out", (2, 1, 7)),
        ("Ran 3 tests in 0.001s\n\nOK (skipped=1, expected failures=1)", (2, 1, 0)),
        ("== tests finished: 10 passed, 1 expected to fail, in 0.21 seconds ==", (10, 0, 0)),
        ("  ✔ reports 1 failing\n\n  1 passing (7ms)\n  1 pending", (1, 1, 0)),
        ("✔ twice (1.2ms)\nℹ tests 1\nℹ suites 0\nℹ pass 1\nℹ fail 0\nℹ cancelled 0", (1, 0, 0)),
        ("  1) a.spec.js:3:3 › pays ───\n  1 flaky\n    a.spec.js:3:3 › pays ───\n  4 passed (2.1s)", (4, 0, 0)),
        ("\t Executed 5 tests, with 1 test skipped and 0 failures (0 unexpected) in 0.1 (0.1) seconds", (4, 1, 0)),
    ],
)
def test_a_pass_says_how_many_were_left_out(output, counts):
    report = read_output(output)
    assert (report.outcome, report.passed, report.skipped, report.deselected) == ("passed", *counts)


@pytest.mark.parametrize(
    ("output", "names"),
    [
        (
            "FAILED tests/test_a.py::test_p[c - d] - assert 0\nERROR tests/test_a.py::TestK::test_e\n"
            "===== 1 failed, 1 passed, 1 error in 0.05s =====",
            ["test_p[c - d]", "TestK::test_e"],
        ),
        (
            "FAIL: test_a (t.T.test_a) (i=1)\nERROR: test_b (t.T)\nFAILED (failures=1, errors=1)",
            ["t.T.test_a", "t.T.test_b"],
        ),
        ("  ● cart › adds tax\n\n  ● Console\n\nTests:       1 failed, 1 passed, 2 total", ["cart › adds tax"]),
        ("--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/one (0.00s)\nFAIL\tx/a\t0.002s\nok  \tx/b\t0.1s", ["TestA/one"]),
        ("  1 failed\n    a.spec.js:3:3 › adds ──\n  1 flaky\n    a.spec.js:9:3 › pays ──", ["adds"]),
        (
            "There was 1 failure:\n\n1) App\\CartTest::testAdds\n\n--\n\nThere was 1 risky test:\n\n"
            "1) App\\CartTest::testNone\n\nFAILURES!\nTests: 2, Assertions: 1, Failures: 1, Risky: 1.",
            ["CartTest::testAdds"],
        ),
        ("1..3\nok 1 a\nnot ok 2 b\nnot ok 3 c # TODO later", ["b"]),
    ],
)
def test_only_the_tests_that_failed_are_named(output, names):
    report = read_output(output)
    assert report.names_all and [test.name for test in report.failing] == names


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
        "Uploaded: 5 succeeded, 1 failed",
        "0 errors, 2 warnings",
        "ALL TESTS PASSED",
        "1..3\nok 1 a",
        "Total: 2\nPassed: 1\nSkipped: 0",
    ],
)
def test_other_output_is_unknown(output):
    assert read_output(output).outcome == "unknown"


@pytest.mark.parametrize(
    "output",
    [
        "no tests ran in 0.01s",
        "3 deselected in 0.01s",
        "ERROR: file or directory not found: tests/test_clac.py",
        "No tests found, exiting with code 1",
        'Error: No test files found: "test/crat.js"',
        "ok  \texample.com/calc\t0.010s [no tests to run]",
        "# ./nope\nstat /repo/nope: directory not found\nFAIL\t./nope [setup failed]\nFAIL",
        "error: no test target named `crat` in default-run packages",
        "An error occurred while loading ./spec/crat_spec.rb.\nLoadError:\n"
        "  cannot load such file -- /r/spec/crat_spec.rb\n"
        "0 examples, 0 failures, 1 error occurred outside of examples",
        '00:00 +0 -1: loading test/a.dart [E]\n  Failed to load "test/a.dart": Does not exist.\n'
        "00:00 +0 -1: Some tests failed.",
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
    output = f"{SAMPLES['pytest']['failing']}\nDropped refs/stash@{{0}}\n{SAMPLES['pytest']['passing']}"
    assert [report.outcome for report in read_each(output, 2)] == ["failed", "passed"]
    assert read_each(output, 3) is None


@given(st.sampled_from(list(SAMPLES)), st.integers(0, 200), st.integers(0, 200))
def test_no_lines_of_a_passing_run_read_as_a_failure(runner, start, length):
    lines = SAMPLES[runner]["passing"].split("\n")
    assert read_output("\n".join(lines[start % len(lines) :][: length % 4 + 1])).outcome != "failed"


@given(st.sampled_from(list(SAMPLES)), st.text(max_size=200))
def test_noise_before_a_failing_run_does_not_hide_it(runner, noise):
    assert read_output(f"{noise}\n{SAMPLES[runner]['failing']}").outcome == "failed"
