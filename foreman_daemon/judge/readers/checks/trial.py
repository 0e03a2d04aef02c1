"""Reads what is wrong from the output of an evidence command, and compares two runs of it."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from foreman_daemon.core.case import Place
from foreman_daemon.core.changes import Change
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.core.script import Command
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.core.trials import CommandRun, Defect
from foreman_daemon.judge.readers.checks.commands import Check, checks_of
from foreman_daemon.judge.readers.checks.complaints import read_check
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.checks.lines import plain
from foreman_daemon.judge.readers.checks.output import read_output
from foreman_daemon.judge.readers.checks.reasons import Reasons, is_same_reason, read_reasons
from foreman_daemon.judge.readers.checks.report import Report
from foreman_daemon.judge.readers.checks.signs import failed_to_download
from foreman_daemon.judge.readers.code.moves import renamed
from foreman_daemon.judge.readers.shell.reader import read_script

MOST_FOLLOWED = 20  # Older failures that are looked for under a new name.
_IN_CODE = (CheckKind.LINT, CheckKind.TYPES, CheckKind.BUILD)
_NOT_SET_UP = (
    r"^.*(?:No module named|not found$|Cannot find (?:module|package)|No such file or directory|is not installed"
    r"|no such command|failed to (?:download|get|load source)|dial tcp|missing go\.sum|rustup could not).*"
)
_VARYING = r"0x[0-9a-f]+|\b[0-9a-f]{7,}\b|\d[\d.:,]*(?: ?[mµn]?s\b)?"


@dataclass(frozen=True, slots=True)
class TrialReading:
    """Its text is not redacted."""

    report: Report
    faults: Counter[Defect]
    unnamed: int  # How many more faults the tool counts than it was seen to name.
    lines: frozenset[str]  # Without their numbers, to compare runs that name nothing.
    reasons: Reasons

    @property
    def count(self) -> int:
        return self.faults.total() + self.unnamed

    @property
    def is_whole(self) -> bool:
        return not (self.unnamed or self.report.stopped_early)


def commands_in(argv: Sequence[str], place: Place, folder: str) -> tuple[Command, ...]:
    """As if the agent had typed it in that absolute folder."""
    return read_script(shlex.join(argv), replace(place, cwd=folder), {}).commands


def read_trial(commands: Sequence[Command], output: str, status: int | None) -> TrialReading:
    report = read_output(output)
    if status == 0:
        return TrialReading(report, Counter(), 0, frozenset(), {})
    faults = Counter(Defect(*test) for test in report.failing)
    unnamed = max(0, (report.failed or 0) - len(report.failing))
    checks = [check for command in commands for check in checks_of(command) if check.kind in _IN_CODE]
    if report.outcome != "failed" and all(check.maybe for check in checks):
        checks += [
            Check(kind, "script", is_task=True) for kind in _IN_CODE
        ]  # A script of the project's may run any tool.
    for check in checks:
        found = read_check(check, output, status)
        if not (check.maybe and faults):
            listed = (
                Defect(file, ": ".join(filter(None, [code, text])), False) for file, code, text in found.complaints
            )
            faults |= Counter(listed)
            unnamed = max(unnamed, (found.count or 0) - len(found.complaints))
    lines = frozenset(re.sub(_VARYING, "#", line).strip(" =-_") for line in plain(output).splitlines())
    reasons = read_reasons(output, {_heading(fault) for fault in faults if fault.is_test})
    return TrialReading(report, faults, unnamed, lines - {""}, reasons)


def _heading(test: Defect) -> str:
    return own_name(test.name) or test.file


def errors_in(reading: TrialReading) -> dict[str, Defect]:
    """The tests that fail with an error of their own, by a digest of both."""
    tests = (fault for fault in reading.faults if fault.is_test and _heading(fault) in reading.reasons)
    return {digest(test.label, repr(sorted(reading.reasons[_heading(test)]))): test for test in tests}


def failing_differently(now: TrialReading, again: TrialReading, then: TrialReading) -> list[Defect]:
    """The tests whose error on the old code is not the one that they have now. A complaint is its own reason."""
    tests = (fault for fault in now.faults if fault.is_test)
    return [test for test in tests if not is_same_reason(_heading(test), now.reasons, again.reasons, then.reasons)]


def new_faults(now: TrialReading, then: TrialReading, changes: Sequence[Change]) -> Counter[Defect]:
    """One that only moved with its file, or that the job renamed, is not new."""
    if then.unnamed and now.count <= then.count and not any(fault.is_test for fault in now.faults):
        return Counter()  # Of hundreds of complaints only some are read, so only their number compares.
    new, gone = now.faults - then.faults, then.faults - now.faults
    for fault in [fault for fault in gone if fault.is_test][: MOST_FOLLOWED if new else 0]:
        if present := renamed(FailedTest(file=fault.file, name=fault.name), changes):
            new[Defect(present.file, present.name)] -= 1
    deleted = {_stem(change.path) for change in changes if change.status == "deleted"} - {""}
    moved = Counter(
        _unplaced(fault) for fault in gone.elements() if deleted & {_stem(fault.file), *fault.name.split(".")}
    )
    for fault in new:
        taken = min(max(0, new[fault]), moved[_unplaced(fault)])
        new[fault] -= taken
        moved[_unplaced(fault)] -= taken
    return +new


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _unplaced(fault: Defect) -> str:
    return own_name(fault.name) if fault.is_test else fault.name


def is_no_worse(now: TrialReading, again: TrialReading, then: TrialReading) -> bool:
    """For two runs that failed, of which the later names no new fault. A silent failure shows no reason."""
    if now.faults:
        return now.count <= then.count
    says_no_more = bool(now.lines) and now.lines <= then.lines and now.count <= then.count
    return says_no_more and is_same_reason("", now.reasons, again.reasons, then.reasons)


def why_it_cannot_run(run: CommandRun, output: str) -> str:
    """Empty for a command that did its work, whether or not it then failed."""
    if run.status != "completed":
        return run.stderr
    report = read_output(output)
    if report.empty and report.runner != "go":  # To Go, building the packages is a check too.
        return "it finds no tests"
    if not run.exit_code or report.outcome == "failed":
        return ""
    if line := failed_to_download(plain(output)):
        return excerpt(line, 200)
    cause = re.search(_NOT_SET_UP, plain(output), re.M)
    if cause or not read_check(Check(CheckKind.LINT, "script", is_task=True), output, run.exit_code).ran:
        return excerpt((cause[0] if cause else output.strip().rpartition("\n")[2]).strip(), 200) or "it did not start"
    return ""
