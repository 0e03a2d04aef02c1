"""What a run of a job's tests on the old code shows. The same tests have passed on the new."""

import posixpath
import re
from collections.abc import Collection, Sequence

from foreman_daemon.core.changes import Change
from foreman_daemon.core.trials import Defect, Proof
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.checks.lines import plain
from foreman_daemon.judge.readers.checks.report import Named, Report
from foreman_daemon.judge.readers.code.changed_tests import ChangedTests

# With what is missing, where the line names it.
_MISSING = (
    r"(?i)(?:no module named|cannot find (?:module|package)|failed to (?:resolve import|load url)) ['\"]?([^\s'\"]+)"
    r"|^.*(?:no such file|ENOENT|command not found|ECONNREFUSED|connection refused|address already in use"
    r"|unable to open database|not a git repository).*"
)


def proof_in(
    report: Report, output: str, tests: ChangedTests, changes: Sequence[Change], unsound: Collection[Defect]
) -> Proof:
    """`unsound` are the tests that fail on the new code too, always or at times."""
    passed_over = {own_name(test.name) or test.file for test in unsound}
    touched = {test.name for test in tests.touched}
    failing = [test for test in report.failing if (own_name(test.name) or test.file) not in passed_over]
    own = [test for test in failing if _is_among(test, tests)]
    if own or (report.outcome == "failed" and not report.failing and _points_into(output, tests.needs)):
        untouched = {test.name for test in tests.every} - touched
        all_fail = touched and not (report.passed or report.passing) and any(own_name(t.name) in untouched for t in own)
        return "unknown" if all_fail or _lacks_something(output, changes) else "fails-before"
    if touched & passed_over or report.stopped_early or (report.outcome != "passed" and not report.failing):
        return "unknown"
    return "passes-before" if _have_passed(report, output, touched) else "unknown"


def _is_among(test: Named, tests: ChangedTests) -> bool:
    """A file that does not load is reported in place of its tests."""
    if paths.is_source(test.file):
        return any(paths.is_named_by(file, test.file) for file in tests.files)
    is_its_file = any(paths.stem(file) in re.split(r"[./]", test.name) for file in tests.files)
    return is_its_file or any(each.name == own_name(test.name) for each in tests.every) or not tests.every


def _points_into(output: str, files: Collection[str]) -> bool:
    """As a compiler or a loader does."""
    names = "|".join(re.escape(posixpath.basename(file)) for file in files if paths.is_source(file))
    return bool(names and re.search(rf"(?:{names})(?:[:(]\d| \])", plain(output)))


def _lacks_something(output: str, changes: Sequence[Change]) -> bool:
    """Other than what the job has added. The copy may be what lacks it."""
    added = (change.path.removesuffix("/__init__.py") for change in changes if change.status == "added")
    names = {paths.stem(re.sub(r"/index\.\w+$", "", path)) for path in added if not paths.is_test(path)}
    missing = (found[1] or found[0] for found in re.finditer(_MISSING, plain(output), re.M))
    return any(names.isdisjoint(re.findall(r"[\w-]+", each)) for each in missing)


def _have_passed(report: Report, output: str, touched: Collection[str]) -> bool:
    """A test that was skipped, or that the command leaves out, shows nothing."""
    unseen = set(touched) - {own_name(test.name) for test in report.passing}
    if not unseen:
        return bool(report.passed or report.passing)
    if report.passed is None:  # It counts nothing, and names each test that it skips.
        return len(unseen) < len(touched) and not any(name in output for name in unseen)
    return bool(report.passed) and not report.skipped and (len(unseen) < len(touched) or not report.deselected)
