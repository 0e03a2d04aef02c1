"""Reads the result of a check other than tests."""

import re
from bisect import bisect
from collections.abc import Iterator

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.judge.readers.checks.commands import Check
from foreman_daemon.judge.readers.checks.diagnostics import ANY_COMPLAINT, DIAGNOSTICS, UNKNOWN_PACKAGE, Diagnostics
from foreman_daemon.judge.readers.checks.lines import first_that_match, matches, plain
from foreman_daemon.judge.readers.checks.report import KILLED, CheckReport, Complaint

_MISSING = r".*(?:command not found|: not found$|No module named|Failed to spawn|no such command|is not installed).*"
_REFUSED = (
    r".*(?:Missing script|No rule to make target|Command \S+ not found|could not determine executable"
    r"|error: (?:unrecognized arguments|unexpected argument)|ESLint couldn't find|This is not the tsc command)"
)
_TASK_FAILED = r"g?make(?:\[\d+\])?: \*\*\* |npm (?:error|ERR!) | *ELIFECYCLE|error Command failed|error: script "
_TASK_ECHO = r"\n(?:> |\$ |yarn run v|Done in |npm (?:warn|notice) ).*"
_IN_CODE = (CheckKind.LINT, CheckKind.TYPES, CheckKind.BUILD)


def read_check(check: Check, output: str, status: int | None) -> CheckReport:
    """`status` is the command's own, or None where a pipe or a later command hides it.

    The output may hold that of other commands too.
    """
    text = plain(output)
    status = None if check.always_zero and not status else status
    forms = [DIAGNOSTICS[check.prints]] if check.prints else _forms_of(check)
    if status == 0 and check.kind is not CheckKind.COVERAGE:
        return CheckReport("passed", count=0)
    complaints = [one for form in forms for one in _complaints(form, first_that_match(form.errors, text), text)]
    count = sum(int(found[1][:9]) for form in forms for found in matches(form.total, text))
    packages = _unknown_packages(text) if check.kind is CheckKind.INSTALL else ()
    red = bool(complaints or count or packages) or any(matches(form.red, text) for form in forms)
    if not red and (status in (126, 127) or _never_started(check, text)):
        return CheckReport(ran=False)
    # The status of a command that does several things is not this check's, and coverage fails only at its gate.
    answers = not check.maybe and check.kind is not CheckKind.COVERAGE
    if red or (answers and status and 0 < status < KILLED):
        if check.kind in _IN_CODE and not complaints:
            complaints = [one for form in forms for one in _complaints(form, matches(form.warnings, text), text)]
            complaints = complaints or list(_complaints(Diagnostics(""), matches(ANY_COMPLAINT, text), text))
        gate_failed = check.kind is CheckKind.COVERAGE
        return CheckReport("failed", True, count or len(complaints) or None, tuple(complaints), packages, gate_failed)
    if status == 0 and not check.maybe:
        return CheckReport("passed", count=0)
    if (answers and status) or matches(_TASK_FAILED, text):
        return CheckReport()
    if any(matches(form.green, text) for form in forms) or (not status and _is_silent(check, text)):
        return CheckReport("passed", count=0)
    return CheckReport()


def _forms_of(check: Check) -> list[Diagnostics]:
    """Where the check is only a maybe, a compiler's error is not taken for a linter's."""
    forms = [form for form in DIAGNOSTICS.values() if check.kind in form.kinds.split()]
    return [form for form in forms if form.kinds == "lint" or not (check.maybe and check.kind is CheckKind.LINT)]


def _complaints(form: Diagnostics, found: list[re.Match[str]], text: str) -> Iterator[Complaint]:
    headings = matches(form.heading, text) if found else []
    starts = [heading.start() for heading in headings]
    for line in found:
        parts, above = line.groupdict(), bisect(starts, line.start())
        file = parts.get("file") or (headings[above - 1]["file"] if above else "")
        message = re.sub(r"\b(line|column) \d+", r"\1", parts["message"].strip())
        yield Complaint(file.removeprefix("./"), parts.get("code") or "", message)


def _unknown_packages(text: str) -> tuple[str, ...]:
    found = (name for pattern in UNKNOWN_PACKAGE for name in re.findall(pattern, text, re.M))
    return tuple(dict.fromkeys(re.sub("(?i)%2f", "/", name) for name in found))


def _never_started(check: Check, text: str) -> bool:
    """Of a named tool, the shell's complaint must be about that tool, and not about another command of the call."""
    program = check.tool.split()[0] if check.prints else ""
    return bool(any(program in found[0] for found in matches(_MISSING, text)) or matches(_REFUSED, text))


def _is_silent(check: Check, text: str) -> bool:
    """A package manager prints the script that it runs, so there the silence comes after that."""
    rest = re.sub(_TASK_ECHO, "", text)
    return not rest.strip() and not check.maybe and (check.quiet or (rest != text and check.kind in _IN_CODE))
