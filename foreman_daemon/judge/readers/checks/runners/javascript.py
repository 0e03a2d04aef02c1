"""JavaScript's test runners."""

from dataclasses import replace

from foreman_daemon.judge.readers.checks.runners.entry import Runner, Selector

_SCRIPT_FILE = r"(?P<file>\S+\.[cm]?[jt]sx?)"
_MILLISECONDS = r"(?: \([\d.]+ ?m?s\)| [\d.]+m?s)?$"
_PLAYWRIGHT_ID = rf"(?:\[.*?\] › )?{_SCRIPT_FILE}:\d+:\d+ › (?P<name>.+?)"
_BY_TITLE = Selector("-t", "|", gap=r"\W+", operand="./{file}")


RUNNERS = (
    Runner(
        "jest",
        "javascript",
        commands="jest",
        filters="-t --testNamePattern --testPathPattern --testPathPatterns",
        excludes="--testPathIgnorePatterns",
        narrows="-o --onlyChanged --onlyFailures --changedSince --lastCommit --selectProjects",
        valued="--changedSince --shard --selectProjects --env",
        selector=replace(_BY_TITLE, lists="--verbose"),
        hints=("Tests: ", "●", "✕", "No tests found"),
        summaries=(r"Tests: +(?P<tally>(?:\d+ \w+, )*\d+ total)",),
        failing=(
            r" +● (?!Console$|Test suite failed|Validation |Deprecation )(?P<name>\S.*)$",
            rf" +✕ (?P<name>.+?){_MILLISECONDS}",
        ),
        passing=rf" +[✓√] (?P<name>.+?){_MILLISECONDS}",
        red=r"Test Suites: +[1-9]\d* failed| +● Test suite failed to run",
        empty=r"No tests found",
        file_above=r" ?FAIL +(?:\S+ +)??(?P<file>\S+\.\w+)",
    ),
    Runner(
        "vitest",
        "javascript",
        commands="vitest",
        filters="-t --testNamePattern",
        excludes="--exclude",
        narrows="--changed --shard --project",
        valued="--shard --project",
        selector=replace(_BY_TITLE, lists="--reporter=verbose"),
        hints=(" Tests ", " FAIL ", "No test files"),
        summaries=(r" *Tests +(?P<tally>\d+ \w+(?: \| \d+ [\w ]+)*) \(\d+\)",),
        failing=(rf" *FAIL +(?:\|\S+\| +)?{_SCRIPT_FILE} > (?P<name>.+)$", rf" +× (?P<name>.+?){_MILLISECONDS}"),
        passing=rf" +✓ (?:{_SCRIPT_FILE} > )?(?P<name>.+?){_MILLISECONDS}",
        red=r" *Test Files +[1-9]\d* failed| +Errors +[1-9]\d* errors?$",
        empty=r"No test files found",
    ),
    Runner(
        "mocha",
        "javascript",
        commands="mocha, _mocha",
        filters="-g --grep -f --fgrep",
        excludes="--ignore --exclude",
        valued="-R -r --require",
        selector=replace(_BY_TITLE, option="--grep", operand=""),
        hints=(" passing", " failing", "Error: No test files"),
        summaries=(r" *(?P<tally>\d+ passing(?: \(\w+\))?(?:\n *\d+ (?:pending|failing)){0,2}|\d+ failing)$",),
        failing=(r"  \d+\) (?:[^\n]*[^:\n]\n {5,20}){0,6}?(?P<name>\S.*):$", r" +\d+\) (?P<name>.*[^:\n])$"),
        passing=rf" +[✓✔] (?P<name>.+?){_MILLISECONDS}",
        empty=r"Error: No test files found",
        needs_summary=True,
    ),
    Runner(
        "node",
        "javascript",
        commands="node --test, tsx --test",
        filters="--test-name-pattern",
        excludes="--test-skip-pattern",
        narrows="--test-only",
        valued="--test-reporter --require --import --loader",
        selector=replace(_BY_TITLE, option="--test-name-pattern"),
        hints=("# pass", "# fail", "ℹ pass", "ℹ fail", "# Subtest", "✖ ", "\nCould not find '"),
        summaries=(r"(?P<tally>(?:[#ℹ] (?:tests|suites|pass|fail|cancelled|skipped) +\d+\n){1,6})",),
        failing=(
            r"test at (?P<file>\S+?):\d+:\d+\n✖ (?P<name>.+?)(?: \([\d.]+ms\))?$",
            r" *not ok \d+ (?:- )?(?P<name>(?:(?! # (?i:todo|skip)).)+)$"
            r"(?!(?:\n +[-\w]+(?::.*)?){0,5}\n +failureType: .subtestsFailed)",
            r" *✖ (?P<name>.+) \([\d.]+ms\)$",
        ),
        passing=r" *(?:✔|ok \d+ -) (?P<name>[^#\n]+?)(?: \([\d.]+ms\))?$",
        empty=r"Could not find '",
    ),
    Runner(
        "bun",
        "javascript",
        commands="bun test",
        filters="-t --test-name-pattern",
        narrows="--only",
        valued="--preload",
        hints=(" pass\n", "(fail) ", "bun test v"),
        summaries=(r"(?P<tally> \d+ pass\n(?: \d+ (?:skip|todo|filtered out)\n){0,3} \d+ fail(?:\n \d+ errors?)?)$",),
        failing=(r"(?:\(fail\)|✗) (?P<name>.+?)(?: \[[\d.]+m?s\])?$",),
        passing=r"\(pass\) (?P<name>.+?)(?: \[[\d.]+m?s\])?$",
        file_above=rf"{_SCRIPT_FILE}:$",
        empty=r"The following filters did not match|No tests found|error: regex .* matched 0 tests",
    ),
    Runner(
        "playwright",
        "javascript",
        commands="playwright test",
        filters="-g --grep",
        excludes="--grep-invert",
        narrows="--last-failed --only-changed --shard --project",
        valued="--shard --project --workers --retries",
        hints=(" › ", " passed (", "Error: No tests found"),
        summaries=(r"  (?P<tally>\d+ passed \([\d.]+m?[smh]\)|\d+ (?:failed|skipped))$",),
        failing=(rf"    {_PLAYWRIGHT_ID}(?: ─*)?$", rf"  \d+\) {_PLAYWRIGHT_ID}(?: ─*)?$"),
        passing=rf"  ✓ +\d+ {_PLAYWRIGHT_ID} \([\d.]+m?s\)$",
        empty=r"Error: No tests found",
        noise=r"  \d+ (?:flaky|interrupted)(?:\n    \S.*){1,500}",
    ),
    # Their output is left to the general reading.
    Runner(
        "javascript",
        "javascript",
        commands="ava, tap, tape, uvu, qunit, jasmine, deno test, karma start, cypress run",
        filters="--filter --match --spec",
        excludes="--ignore",
    ),
)
