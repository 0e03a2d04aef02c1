"""Reads the output of a test run, whichever runner wrote it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from foreman_daemon.judge.readers.checks.formats import FORMATS, OutputFormat
from foreman_daemon.judge.readers.checks.lines import first_that_match, matches, plain
from foreman_daemon.judge.readers.checks.report import Named, Outcome, Report

_STOPPED = ("stopping after", "Interrupted: ", "Cancelling due to", "error: test failed, to rerun", "\npanic: ")
_KINDS = {
    **dict.fromkeys(["failed", "failing", "failure", "failures", "fail", "error", "errors"], "failed"),
    **dict.fromkeys(["exceptions", "cancelled", "timed", "successes"], "failed"),
    **dict.fromkeys(["passed", "passing", "pass", "succeeded"], "passed"),
    **dict.fromkeys(["total", "test", "tests", "example", "examples", "run"], "total"),
    **dict.fromkeys(["skipped", "pending", "ignored"], "skipped"),
}


def read_output(output: str) -> Report:
    """Text that no runner's format fits has the outcome `unknown`."""
    return _read(plain(output))


def read_each(output: str, count: int) -> list[Report] | None:
    """One report for each of `count` runs that printed in turn, if the output holds just as many summaries."""
    text = plain(output)
    ends = sorted({found.end() for form in _hinted(text) for found in first_that_match(form.summaries, text)})
    if len(ends) != count:
        return None
    return [_read("\n" + text[start:end] + "\n") for start, end in pairwise([0, *ends[:-1], len(text)])]


def _hinted(text: str) -> Iterator[OutputFormat]:
    return (form for form in FORMATS if any(hint in text for hint in form.hints))


def _read(text: str) -> Report:
    reports = [report for form in _hinted(text) if (report := _read_as(form, text))]
    if all(report.failed is None for report in reports):
        return max(reports, key=lambda report: (len(report.failing), report.outcome == "failed"), default=Report())
    # Go prints no counts, so it would be lost beside a runner that does.
    return _merged([report for report in reports if report.failed is not None or report.runner == "go"])


def _merged(reports: list[Report]) -> Report:
    lead = max(reports, key=lambda report: (report.outcome == "failed", report.outcome == "passed"))
    return Report(
        lead.runner,
        lead.outcome,
        passed=sum(report.passed or 0 for report in reports),
        failed=sum(report.failed or len(report.failing) for report in reports),
        failing=tuple(test for report in reports for test in report.failing),
        passing=tuple(test for report in reports for test in report.passing),
        empty=all(report.empty for report in reports),
        stopped_early=lead.stopped_early,
    )


def _read_as(form: OutputFormat, text: str) -> Report | None:
    summaries = first_that_match(form.summaries, text)
    counts = sum((_tally(found["tally"]) for found in summaries), Counter[str]())
    # Beside a summary with no failure, a line that looks like one is a test's own output, or a retry that passed.
    failing = () if summaries and not counts["failed"] else _failing(form, text)
    if form.runner == "mocha" and not summaries:
        return None  # Its names look like any numbered list.
    passed = counts["passed"] or max(0, counts["total"] - counts["failed"] - counts["skipped"])
    outcome: Outcome = "unknown"
    if counts["failed"] or failing or (matches(form.red, text) and not (summaries and form.runner == "pytest")):
        outcome = "failed"
    elif passed or counts["skipped"] or matches(form.green, text):
        outcome = "passed"
    elif not (summaries or matches(form.empty, text)):
        return None
    if form.runner == "go" and all(test.file for test in failing):  # Each of its packages ran to the end.
        counts["failed"] = len(failing)
    return Report(
        form.runner,
        outcome,
        passed=passed if summaries else None,
        failed=counts["failed"] if summaries or counts["failed"] else None,
        failing=failing,
        passing=tuple(map(_named, matches(form.passing, text))),
        empty=outcome == "unknown",
        stopped_early=outcome == "failed" and any(sign in text for sign in _STOPPED),
    )


def _tally(text: str) -> Counter[str]:
    """The counts in `2 failed, 1 passed`, `Failures: 2, Errors: 0`, `failures=2` or `# fail 2`."""
    text = re.sub(r"expected failures=\d+|subtests? ", "", text.lower())
    if text.startswith("ran "):
        text = re.sub(r"ran (\d+)", r"total=\1", text)
    if text[:1].isdigit():
        pairs = [(word, number) for number, word in re.findall(r"(?<!\d)(\d{1,9})\s+([a-z]+)", text)]
    else:
        pairs = re.findall(r"\b([a-z]+)[:= ] *(\d{1,9})", text)
    counts: Counter[str] = Counter()
    for word, number in pairs:
        counts[_KINDS.get(word, "other")] += int(number)
    return counts


def _failing(form: OutputFormat, text: str) -> tuple[Named, ...]:
    found = first_that_match(form.failing, text)
    if form.runner == "go":
        return _in_packages(found, text)
    if form.runner == "jest":
        return _under_files(found, text)
    return tuple(dict.fromkeys(map(_named, found)))


def _named(found: re.Match[str]) -> Named:
    parts = found.groupdict()
    name, suite = (parts["name"] or "").strip(), parts.get("suite")
    if suite:  # Python 3.11 and later repeat the name in the suite.
        name = suite if suite.endswith(f".{name}") else f"{suite}{' > ' if ' ' in name else '.'}{name}"
    return Named(parts.get("file") or "", name)


def _in_packages(found: list[re.Match[str]], text: str) -> tuple[Named, ...]:
    """Go names a package after its tests, and a test beside each of its subtests."""
    packages = matches(r"FAIL[ \t]+(\S+)", text)
    parents = {test["name"].rpartition("/")[0] for test in found}
    tests = [
        Named(next((package[1] for package in packages if package.start() > test.start()), ""), test["name"])
        for test in found
        if test["name"] not in parents
    ]
    return tuple(dict.fromkeys(tests))


def _under_files(found: list[re.Match[str]], text: str) -> tuple[Named, ...]:
    """Jest names a file before its tests."""
    files = matches(r" ?FAIL +(?:\S+ +)??(\S+\.\w+)", text)[::-1]
    tests = [
        Named(next((file[1] for file in files if file.start() < test.start()), ""), test["name"]) for test in found
    ]
    return tuple(dict.fromkeys(tests))
