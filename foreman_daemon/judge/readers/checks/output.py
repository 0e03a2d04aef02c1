"""Reads the output of a test run, whichever runner wrote it."""

import re
from bisect import bisect
from collections import Counter
from functools import cache
from itertools import pairwise

from foreman_daemon.judge.readers.checks.general import read_general
from foreman_daemon.judge.readers.checks.lines import first_that_match, matches, plain, without
from foreman_daemon.judge.readers.checks.report import Named, Outcome, Report
from foreman_daemon.judge.readers.checks.runners import RUNNERS
from foreman_daemon.judge.readers.checks.runners.entry import Runner
from foreman_daemon.judge.readers.checks.tally import passed_and_failed, tally

# Most hints hold one of these, and one search for it saves a search for each of them.
_STEMS = ("No ", "Test", "FAIL", "fail", "pass", " test", "Failed", "")


def read_output(output: str) -> Report:
    """Text that is no runner's has the outcome `unknown`."""
    return _read(plain(output))


def read_each(output: str, count: int) -> list[Report] | None:
    """One report for each of `count` runs that printed in turn, if the output holds just as many summaries."""
    text = plain(output)
    ends = sorted({found.end() for runner in _hinted(text) for found in first_that_match(runner.summaries, text)})
    if len(ends) != count:
        return None
    return [_read("\n" + text[start:end] + "\n") for start, end in pairwise([0, *ends[:-1], len(text)])]


def _hinted(text: str) -> list[Runner]:
    found = {index for stem, hints in _hints().items() if stem in text for hint, index in hints if hint in text}
    return [RUNNERS[index] for index in sorted(found)]


@cache
def _hints() -> dict[str, list[tuple[str, int]]]:
    by_stem: dict[str, list[tuple[str, int]]] = {stem: [] for stem in _STEMS}
    for index, runner in enumerate(RUNNERS):
        for hint in runner.hints:
            by_stem[next(stem for stem in _STEMS if stem in hint)].append((hint, index))
    return by_stem


def _read(text: str) -> Report:
    reports = [report for runner in _hinted(text) if (report := _read_as(runner, text))]
    if all(report.failed is None for report in reports):
        best = max(reports, key=lambda report: (len(report.failing), report.outcome == "failed"), default=None)
        return best or read_general(text)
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
        skipped=sum(report.skipped for report in reports),
        deselected=sum(report.deselected for report in reports),
        mistyped=sum(report.mistyped for report in reports),
    )


def _read_as(runner: Runner, text: str) -> Report | None:
    text, slips = without(runner.mistyped, without(runner.noise, text)[0])
    summaries = first_that_match(runner.summaries, text)
    if runner.needs_summary and not summaries:
        return Report(runner.name, empty=True) if matches(runner.empty, text) else None
    counts = _counts(summaries)
    passed, failed = passed_and_failed(counts)
    failed = max(0, failed - slips)
    # Beside a summary with no failure, a line that looks like one is a test's own output, or a retry that passed.
    failing = () if summaries and not failed else _failing(runner, text)
    outcome: Outcome = "unknown"
    if failed or failing or (not (summaries and runner.summary_decides) and matches(runner.red, text)):
        outcome = "failed"
    elif passed or counts["skipped"] or matches(runner.green, text):
        outcome = "passed"
    elif not (summaries or slips or matches(runner.empty, text)):
        return None
    if runner.language == "go" and all(test.file for test in failing):  # Each of its packages ran to the end.
        failed = len(failing)
    return Report(
        runner.name,
        outcome,
        passed=passed if summaries else None,
        failed=failed if summaries or failed else None,
        mistyped=slips,
        failing=failing,
        passing=tuple(map(_named, matches(runner.passing, text))),
        empty=outcome == "unknown",
        stopped_early=outcome == "failed"
        and any(sign in text for sign in runner.stopped)
        and not any(sign in text for sign in runner.went_on),
        skipped=counts["skipped"],
        deselected=counts["deselected"],
    )


def _counts(summaries: list[re.Match[str]]) -> Counter[str]:
    counts = Counter[str]()
    for found in summaries:
        parts = {kind: text for kind, text in found.groupdict().items() if text}
        counts.update(tally(parts["tally"])[0] if "tally" in parts else {kind: int(n) for kind, n in parts.items()})
    return counts


def _failing(runner: Runner, text: str) -> tuple[Named, ...]:
    found = first_that_match(runner.failing, text)
    files = matches(runner.file_above or runner.file_below, text) if found else []
    starts = [file.start() for file in files]
    names = [file["file"] for file in files]
    names = ["", *names] if runner.file_above else [*names, ""]
    tests = [_named(line, names[bisect(starts, line.start())]) for line in found]
    # Go names a test beside each of its subtests.
    parents = {test.name.rpartition("/")[0] for test in tests} if runner.language == "go" else ()
    return tuple(dict.fromkeys(test for test in tests if test.name not in parents))


def _named(found: re.Match[str], file: str = "") -> Named:
    parts = found.groupdict()
    name, suite = (parts["name"] or "").strip(), parts.get("suite")
    if suite:  # Python 3.11 and later repeat the name in the suite.
        name = suite if suite.endswith(f".{name}") else f"{suite}{' > ' if ' ' in name else '.'}{name}"
    return Named(parts.get("file") or file, name)
