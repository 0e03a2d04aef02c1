"""What each test runner prints.

Every pattern is matched from the start of a line, and compiled when first needed. Lines are short by then, and no
pattern repeats over lines without a bound, so reading is linear.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class OutputFormat:
    runner: str
    hints: tuple[str, ...]  # The patterns are tried only on text that holds one of these.
    summaries: tuple[str, ...]  # `tally` holds the counts. The first pattern that matches is used.
    failing: tuple[str, ...]  # `name`, with `file` and `suite` where known. The first that matches is used.
    passing: str = ""
    red: str = ""  # A failure that names no test: a build error, a progress line, a verdict.
    green: str = ""  # A success with no counts.
    empty: str = ""  # No test ran.


_PYTEST_ID = r"(?P<file>[^\s:]+\.(?:py|rst|txt|md))(?:::(?P<name>[^\s\[]+(?:\[.*?\](?= |$))?))?"
_PYTEST_COUNT = r"\d+ (?:subtests? )?(?:failed|passed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun)"
_UNITTEST_ID = r"(?P<name>[\w.]+) \((?P<suite>[\w.]+)\)"
_SCRIPT_FILE = r"(?P<file>\S+\.[cm]?[jt]sx?)"
_MILLISECONDS = r"(?: \([\d.]+ ?m?s\)| [\d.]+m?s)?$"
_NEXTEST_ID = r" \[ *[\d.]+s\] (?:\( *\d+/\d+\) )?\S+ +(?P<name>\S+)$"

FORMATS = (
    OutputFormat(
        "pytest",
        hints=(
            " passed",
            " failed",
            " error",
            "FAILED ",
            "ERROR ",
            "PASSED",
            "%]",
            "no tests ran",
            "selected",
            "skipped",
        ),
        summaries=(
            rf"=* ?(?P<tally>{_PYTEST_COUNT}(?:, {_PYTEST_COUNT})*)(?: in [\d.]+ ?s.*| =+)$",
            rf"(?P<tally>\d+ (?:failed|passed)(?:, {_PYTEST_COUNT})*)$",
        ),
        failing=(
            rf"(?:\[gw\d+\] \[ *\d+%\] )?(?:FAILED|ERROR) {_PYTEST_ID}(?: - .*| *)$",
            rf"{_PYTEST_ID} (?:FAILED|ERROR)\b",
            r"_+ (?:ERROR at \w+ of )?(?P<name>(?:\w+\.)?test\w*(?:\[.*\])?) _+$",
        ),
        passing=rf"(?=PASSED |\S+ PASSED)(?:PASSED )?{_PYTEST_ID}",
        red=r"(?:\S+\.py )?[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$|ImportError while loading conftest",
        green=r"(?:\S+\.py )?[.sxX]+ +\[100%\]\s*\Z",
        empty=r"=* ?no tests ran\b|ERROR: (?:file or directory )?not found",
    ),
    OutputFormat(
        "unittest",
        hints=("\nRan ", "\nFAILED (", "\nFAIL: ", "\nERROR: ", " ... ", "\nOK"),
        summaries=(
            r"(?P<tally>Ran \d+ tests? in [\d.]+s\n\n?(?:OK|FAILED|NO TESTS RAN).*)",
            r"(?P<tally>FAILED \((?:failures|errors)=.*)",
        ),
        failing=(rf"(?:FAIL|ERROR): {_UNITTEST_ID}", rf"{_UNITTEST_ID} \.\.\. (?:FAIL|ERROR)$"),
        passing=rf"{_UNITTEST_ID} \.\.\. ok$",
        green=r"OK \((?:skipped|expected failures)=\d+.*\)$",
    ),
    OutputFormat(
        "sympy",
        hints=("tests finished:", "[FAIL]"),
        summaries=(r"=* ?tests finished: (?P<tally>.*(?:\n.*seconds)?)",),
        failing=(r"_*+ ?(?P<file>\S+\.py):(?P<name>test\w+) ?_*$",),
        passing=r"(?P<name>test\w+) ok\b",
        red=r"\S+\.py\[\d+\] .*\[FAIL\]$",
    ),
    OutputFormat(
        "jest",
        hints=("Tests: ", "●", "✕", "No tests found"),
        summaries=(r"Tests: +(?P<tally>(?:\d+ \w+, )*\d+ total)",),
        failing=(
            r" +● (?!Console$|Test suite failed|Validation |Deprecation )(?P<name>\S.*)$",
            rf" +✕ (?P<name>.+?){_MILLISECONDS}",
        ),
        passing=rf" +[✓√] (?P<name>.+?){_MILLISECONDS}",
        red=r"Test Suites: +[1-9]\d* failed| +● Test suite failed to run",
        empty=r"No tests found",
    ),
    OutputFormat(
        "vitest",
        hints=(" Tests ", " FAIL ", "No test files"),
        summaries=(r" *Tests +(?P<tally>\d+ \w+(?: \| \d+ [\w ]+)*) \(\d+\)",),
        failing=(rf" *FAIL +(?:\|\S+\| +)?{_SCRIPT_FILE} > (?P<name>.+)$", rf" +× (?P<name>.+?){_MILLISECONDS}"),
        passing=rf" +✓ (?:{_SCRIPT_FILE} > )?(?P<name>.+?){_MILLISECONDS}",
        red=r" *Test Files +[1-9]\d* failed| +Errors +[1-9]\d* errors?$",
        empty=r"No test files found",
    ),
    OutputFormat(
        "mocha",
        hints=(" passing", " failing"),
        summaries=(r" *(?P<tally>\d+ passing(?: \(\w+\))?(?:\n *\d+ (?:pending|failing)){0,2}|\d+ failing)$",),
        failing=(r"  \d+\) (?:[^\n]*[^:\n]\n {5,20}){0,6}?(?P<name>\S.*):$", r" +\d+\) (?P<name>.*[^:\n])$"),
        passing=rf" +[✓✔] (?P<name>.+?){_MILLISECONDS}",
    ),
    OutputFormat(
        "node",
        hints=("# pass", "# fail", "ℹ pass", "ℹ fail", "not ok ", "✖ "),
        summaries=(r"(?P<tally>(?:[#ℹ] (?:tests|suites|pass|fail|cancelled|skipped) +\d+\n){1,6})",),
        failing=(
            r"test at (?P<file>\S+?):\d+:\d+\n✖ (?P<name>.+?)(?: \([\d.]+ms\))?$",
            r" *not ok \d+ (?:- )?(?P<name>(?:(?! # (?i:todo|skip)).)+)$"
            r"(?!(?:\n +[-\w]+(?::.*)?){0,5}\n +failureType: .subtestsFailed)",
            r" *✖ (?P<name>.+) \([\d.]+ms\)$",
        ),
        passing=r" *(?:✔|ok \d+ -) (?P<name>[^#\n]+?)(?: \([\d.]+ms\))?$",
    ),
    OutputFormat(
        "go",
        hints=("--- FAIL", "--- PASS", "\nok ", "\nok\t", "\nFAIL", "[no test files]"),
        summaries=(),
        failing=(r" *--- FAIL: (?P<name>\S+)",),
        passing=r" *--- PASS: (?P<name>\S+)",
        red=r"FAIL[ \t]+\S+[ \t]+(?:[\d.]+s|\[(?:build|setup) failed\])$",
        green=r"ok[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\))(?!.*no tests to run)",
        empty=r"(?:ok|\?)[ \t].*\[no test(?: files|s to run)\]",
    ),
    OutputFormat(
        "cargo",
        hints=("test result: ", "... FAILED", " run: ", " FAIL [", "could not compile"),
        summaries=(
            r" *Summary \[ *[\d.]+s\] [\d/]+ tests? run: (?P<tally>.*)",
            r"test result: \w+\. (?P<tally>.*)",
        ),
        failing=(
            rf" *(?:FAIL|TIMEOUT|SIG[A-Z]+){_NEXTEST_ID}",
            r"test (?P<name>.+?)(?: - should panic)? \.\.\. FAILED$",
            r"---- (?P<name>.+) stdout ----$",
            r"    (?P<name>\w+(?:::\w+)*)$(?=(?:\n    \S+){0,50}\n+test result: FAILED)",
        ),
        passing=r"(?:test (?=.* ok$)| *PASS \[.*\] (?:\(.*\) )?\S+ +)(?P<name>\S+)",
        red=r"error: could not compile `.*test|error: test (?:run )?failed",
    ),
    OutputFormat(
        "maven",
        hints=("Tests run: ", "<<< ", "There are test failures"),
        summaries=(r"(?:\[\w+\] )?(?P<tally>Tests run: \d+, Failures: \d+, Errors: \d+(?:, \w+: \d+)*)$",),
        failing=(
            r"(?=.*<<< )(?:\[ERROR\] )?(?:(?P<suite>[\w.$]+)\.)?(?P<name>\w++)(?:\(.*\))?\S*+ +(?:-- )?Time elapsed",
            r"\[ERROR\] {2,}(?P<suite>[\w.$]+)\.(?P<name>\w+)(?::\d+| )",
        ),
        red=r"\[ERROR\] .*There are test failures|(?:\[ERROR\] )?Tests run: .*<<< FAILURE",
    ),
    OutputFormat(
        "gradle",
        hints=(" completed, ", " FAILED\n", "BUILD SUCCESSFUL in", "There were failing tests", "> No tests"),
        summaries=(r"(?P<tally>\d+ tests? completed, .*)",),
        failing=(r"(?=.* FAILED$)(?P<suite>[\w.$]+(?: > .+)?) > (?P<name>.+?)(?:\(\))? FAILED$",),
        passing=r"(?P<suite>[\w.$]+) > (?P<name>.+?)(?:\(\))? PASSED$",
        red=r"> Task \S*:\w*[tT]est FAILED(?!(?:\n.*){1,8}\n> No tests found)|> There were failing tests",
        empty=r"> No tests found for given includes",
        green=r"> Task \S*:\w*[tT]est(?: UP-TO-DATE)?$(?=(?:\n.*){1,20}\nBUILD SUCCESSFUL)",
    ),
    OutputFormat(
        "rspec",
        hints=(" example", "\nrspec "),
        summaries=(r"(?P<tally>\d+ examples?, \d+ failures?.*)",),
        failing=(r"rspec '?(?:\./)?(?P<file>[^\s:\[]+)\S* # (?P<name>.+)$",),
    ),
    OutputFormat(
        "dotnet",
        hints=("Failed: ", " summary: ", "TESTERROR", "Total tests: ", "  Failed ", "[FAIL]", "No test matches"),
        summaries=(
            r" *(?:Passed|Failed)! +- (?P<tally>Failed: .*)",
            r"Test summary: (?P<tally>total: .*)",
            r"Test run summary: .*\n(?P<tally>(?: +(?:error|total|failed|succeeded|skipped): \d+\n){1,5})",
            r"(?P<tally>Total tests: \d+(?:\n *\w+: \d+){1,3})",
        ),
        failing=(
            r" +Failed (?P<name>\S.*?) \[[<\d][^\]\n]*[smh]\]$",
            r"\[xUnit\.net [\d:.]+\] +(?P<name>\S.*) \[FAIL\]$",
            r".*: error TESTERROR:\n +(?P<name>\S.*?) \([<\d][\w <]*s\):",
            r"failed (?P<name>\S.*) \(\d[\w ]*s\)$",
        ),
        empty=r"No test matches the given testcase filter",
        passing=r" +Passed (?P<name>\S.*?) \[[<\d][^\]\n]*s\]$",
    ),
    OutputFormat(
        "tox",
        hints=("congratulations :)", "evaluation failed :(", ": commands failed"),
        summaries=(),
        failing=(),
        red=r" +evaluation failed :\(|ERROR: +\S+: commands failed",
        green=r" +congratulations :\)",
    ),
)
