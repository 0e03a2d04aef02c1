"""Reads the output of a runner that is not listed, by the lines that runners share."""

import re
from collections import Counter
from collections.abc import Iterator

from foreman_daemon.judge.readers.checks.lines import matches, plain
from foreman_daemon.judge.readers.checks.report import KILLED, Named, Report
from foreman_daemon.judge.readers.checks.tally import passed_and_failed, tally

ENDING_LINES = 30
ENDING_LIMIT = 3000
LONGEST_SUMMARY = 200
WORDS_A_COUNT = 2  # A line with more words than this beside each count is prose.
NEIGHBOURS = 3

_HINTS = ("pass", "fail", "ok (", "total:", "total :", "totale:", "gesamt", "всего", "合計", "总计", "전체")
_COUNT = re.compile(r"\d(?<![\w.]\d)\d*+(?![\w%]|\.\d)")
_TAP_ID = r" \d+ (?:- )?(?P<name>(?:(?! # (?:todo|skip|TODO|SKIP)).)+)$"
_BEFORE = r"(?:\[\w+\] |[^\w\n]{1,20})?"
_RED = rf"(?i:{_BEFORE}(?:some tests failed|tests? (?:suite |run )?failed|(?:test )?result: fail(?:ed)?)\W{{0,20}}$)"
_GREEN = (
    rf"(?i:{_BEFORE}all (?:\d+ )?tests (?:have )?(?:pass(?:ed)?|successful)\b(?!.*(?:but|except)))"
    r"|Ran [1-9].*\n\n?(?:OK|PASSED)\b"
)
_A_TEST_FAILED = (
    r"\bFAIL(?:ED|URE)?\b|[✗✘]|(?i:assert\w* ?(?:error|fail)|\btests? failed|\bexpected\b.*\b(?:got|but)\b)"
)


def read_general(text: str, is_test_run: bool = False) -> Report:
    """`text` is from `lines.plain`."""
    if ("\n1.." in text or "not ok " in text) and (report := _read_tap(text)):
        return report
    ending = text[-ENDING_LIMIT:].lower()
    summaries = [counts for counts in _blocks(ending) if _is_of_tests(counts, is_test_run)]
    if not summaries:
        return Report()
    # Runners repeat their counts by suite, file or assertion, so summaries are not added up.
    counts = max(reversed(summaries), key=lambda counts: passed_and_failed(counts)[1] > 0)
    passed, failed = passed_and_failed(counts)
    if failed or matches(_RED, ending):
        return Report("", "failed", passed, failed or None, skipped=counts["skipped"])
    if "failed" not in counts and counts["total"] > passed + counts["skipped"]:
        return Report()  # Some are not accounted for.
    if passed:
        return Report("", "passed", passed, 0, skipped=counts["skipped"], deselected=counts["deselected"])
    return Report(empty=True)


def settled(report: Report, output: str, status: int | None) -> Report:
    """What a command that is known to run tests shows by its own status, or None, and by words with no counts.

    Any script may print those words. A bad status with no word of a failing test may be a run that broke off.
    """
    is_guess = report.outcome == "passed" and not report.runner and status
    if report.empty or not (report.outcome == "unknown" or is_guess):
        return report
    if status is not None and not 0 < status < KILLED:
        return Report() if status else Report(outcome="passed", passing=report.passing)
    ending = plain(output[-ENDING_LIMIT:])
    report = read_general(ending, is_test_run=True)
    if report.outcome == "failed" or (report.outcome == "passed" and status is None):
        return report
    if matches(_RED, ending) or (status and re.search(_A_TEST_FAILED, ending)):
        return Report(outcome="failed")
    return Report(outcome="passed") if status is None and matches(_GREEN, ending) else Report()


def _read_tap(text: str) -> Report | None:
    plans, results = matches(r"1\.\.(\d{1,9})$", text), matches(r"(?:not )?ok\b(.*)", text)
    failing = tuple(dict.fromkeys(Named("", found["name"]) for found in matches(rf" *not ok{_TAP_ID}", text)))
    if not plans or len(results) < sum(int(plan[1]) for plan in plans):
        return Report("tap", "failed", failing=failing) if failing else None
    skipped = sum("# skip" in found[1].lower() for found in results)
    failed = len(failing) + len(matches(r"not ok(?: \d+)?$", text))
    passed = max(0, len(results) - failed - skipped)
    return (
        Report("tap", "failed" if failed else "passed", passed, failed, failing, skipped=skipped) if results else None
    )


def _blocks(ending: str) -> Iterator[Counter[str]]:
    """The counts of each line that is little else. Neighbours that count different things are one summary."""
    hints = [hint for hint in _HINTS if hint in ending]
    if not hints:
        return
    lines = ending.rsplit("\n", ENDING_LINES)[1:]
    hinted = [index for hint in hints for index, line in enumerate(lines) if hint in line and _has_count(line)]
    block = Counter[str]()
    for line in lines[max(0, min(hinted) - NEIGHBOURS) : max(hinted) + NEIGHBOURS + 1] if hinted else ():
        counts, rest = tally(line) if _has_count(line) else (Counter(), "")
        if counts and len(re.findall(r"[^\W\d]{2}\S*", rest)) > WORDS_A_COUNT * len(counts):
            counts.clear()
        if block and (not counts or (block.keys() & counts.keys()) - {"other"}):
            yield block
            block = Counter()
        block.update(counts)
    yield block


def _has_count(line: str) -> bool:
    return len(line) <= LONGEST_SUMMARY and bool(_COUNT.search(line))


def _is_of_tests(counts: Counter[str], is_test_run: bool) -> bool:
    """`2 errors` is a compiler's, and `5 succeeded, 1 failed` could be of anything."""
    kinds = counts.keys() - {"other"}
    verdicts = kinds & {"passed", "failed", "succeeded"}
    return bool(verdicts) and len(kinds) >= (2 if is_test_run or kinds & {"tests", "passed"} else 3)
