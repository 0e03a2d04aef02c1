"""Reads the result of a check other than tests."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.judge.readers.checks.commands import Check
from foreman_daemon.judge.readers.checks.diagnostics import ANY_COMPLAINT, DIAGNOSTICS, UNKNOWN_PACKAGE, Diagnostics
from foreman_daemon.judge.readers.checks.documents import complaints_in_json
from foreman_daemon.judge.readers.checks.lines import first_that_match, matches, plain, without
from foreman_daemon.judge.readers.checks.output import read_output
from foreman_daemon.judge.readers.checks.report import KILLED, CheckReport, Complaint

_MISSING = r".*(?:command not found|: not found$|No module named|Failed to spawn|no such command|is not installed).*"
_REFUSED = (
    r".*(?:Missing script|No rule to make target|Command \S+ not found|could not determine executable"
    r"|error: (?:unrecognized arguments|(?:unexpected )?argument .?-)|ESLint couldn't find|This is not the tsc command)"
)
_TASK_FAILED = r"g?make(?:\[\d+\])?: \*\*\* |npm (?:error|ERR!) | *ELIFECYCLE|error Command failed|error: script "
_TASK_ECHO = r"(?:> |\$ |yarn run v|Done in |npm (?:warn|notice) ).*"
_IN_CODE = (CheckKind.LINT, CheckKind.TYPES, CheckKind.BUILD)


def read_check(check: Check, output: str, status: int | None) -> CheckReport:
    """`status` is the command's own, or None where a pipe or a later command hides it.

    The output may hold that of other commands too.
    """
    status = None if check.always_zero and not status else status
    if status == 0 and (check.prints or not check.maybe):
        return CheckReport("passed", count=0)
    text, forms = plain(output), _forms_of(check)
    listed = complaints_in_json(output) if check.kind in (CheckKind.LINT, CheckKind.TYPES) and not check.maybe else None
    complaints = listed or _errors(forms, text)
    count = sum(int(found[1][:9]) for form in forms for found in matches(form.total, text))
    packages = _unknown_packages(text) if check.kind is CheckKind.INSTALL else ()
    failed = bool(complaints or count or packages) or any(matches(form.red, text) for form in forms)
    if not failed and (status in (126, 127) or _never_started(check, text)):
        return CheckReport(ran=False)
    # The status of a command that does several things is not this check's, and coverage fails only at its gate.
    answers = not check.maybe and check.kind is not CheckKind.COVERAGE
    ended_badly = bool(status or (check.is_task and matches(_TASK_FAILED, text)))
    if failed or (answers and ended_badly and (status or 0) < KILLED and not _another_failed(check, text)):
        if check.kind in _IN_CODE and not complaints:
            complaints = [one for form in forms for one in _complaints(form, matches(form.warnings, text), text)]
            complaints = complaints or list(_complaints(Diagnostics(""), matches(ANY_COMPLAINT, text), text))
        count, gate_failed = max(count, len(complaints)), check.kind is CheckKind.COVERAGE
        return CheckReport("failed", True, count or None, tuple(complaints), packages, gate_failed)
    is_clean = any(matches(form.green, text) for form in forms) or _is_silent(check, text, listed)
    in_doubt = ended_badly and (answers or check.kind is CheckKind.COVERAGE)
    return CheckReport("passed", count=0) if is_clean and not in_doubt else CheckReport()


def shows_trouble(output: str) -> bool:
    """Anything that may be a complaint, of whichever command."""
    text = plain(output)
    return bool(matches(ANY_COMPLAINT, text) or re.search(r"(?i)\b(?:error|fatal|usage)\b|not found|Traceback", text))


def _forms_of(check: Check) -> list[Diagnostics]:
    """Where the check is only a maybe, an error that could be a linter's or a compiler's says nothing."""
    if check.prints:
        return [DIAGNOSTICS[check.prints]]
    forms = [form for form in DIAGNOSTICS.values() if check.kind in form.kinds.split()]
    return [form for form in forms if not (check.maybe and form.kinds.startswith("lint "))]


def _errors(forms: list[Diagnostics], text: str) -> list[Complaint]:
    found = Counter[Complaint]()
    for form in forms:  # Two of them may read the same line.
        found |= Counter(_complaints(form, first_that_match(form.errors, text), text))
    return list(found.elements())


def _another_failed(check: Check, text: str) -> bool:
    """In `ruff check && mypy` the bad status may be ruff's, and then mypy never ran. A task that ran is named."""
    if check.is_task and check.tool.split()[-1] in text:
        return False
    others = [form for form in DIAGNOSTICS.values() if form.errors]
    return (bool(check.prints or check.is_task) and bool(_errors(others, text))) or read_output(
        text
    ).outcome == "failed"


def _complaints(form: Diagnostics, found: list[re.Match[str]], text: str) -> Iterator[Complaint]:
    headings = matches(form.heading, text) if found else []
    starts = [heading.start() for heading in headings]
    for line in found:
        parts, above = line.groupdict(), bisect(starts, line.start())
        file = parts.get("file") or (headings[above - 1]["file"] if above else "")
        message = re.sub(r"\b(line|column) \d+", r"\1", parts["message"].partition("%0A")[0].strip())
        yield Complaint(file.removeprefix("./"), parts.get("code") or "", message)


def _unknown_packages(text: str) -> tuple[str, ...]:
    found = (name for pattern in UNKNOWN_PACKAGE for name in re.findall(pattern, text, re.M))
    return tuple(dict.fromkeys(re.sub("(?i)%2f", "/", name) for name in found))


def _never_started(check: Check, text: str) -> bool:
    """The shell's complaint must be about this tool, and not about another command of the call."""
    program = "" if check.is_task else check.tool.split()[0]
    return bool(any(program in found[0] for found in matches(_MISSING, text)) or matches(_REFUSED, text))


def _is_silent(check: Check, text: str, listed: list[Complaint] | None) -> bool:
    """A package manager prints the script that it runs, so there the silence comes after that."""
    rest, echoes = without(_TASK_ECHO, text)
    if listed is not None:
        return rest.lstrip()[:1] in ("[", "{") and bool(check.prints)
    return not rest.strip() and not check.maybe and (check.quiet or (echoes > 0 and check.kind in _IN_CODE))
