"""Why each test of a run failed, in a form in which two runs of it can be compared."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from foreman_daemon.judge.readers.checks.lines import plain

Reason = tuple[str, ...]
Reasons = Mapping[str, frozenset[Reason]]  # By the name of a test. Under "" are the errors that follow no name.

MOST_LINES = 8  # Of one reason.
# A line that may name the test whose output follows.
_HEADING = re.compile(
    r"\b(?:FAIL(?:ED|URE)?|ERROR|RUN|NAME)\b|not ok |\(fail\)|^\s*(?:[✖✗✕×●]|\d+\) |Failed |_{1,} |---- )"
)
_END = re.compile(
    r"^\s*(?:={5,}|ok\b|[✓✔]|--- PASS|# (?:Subtest|tests)|test result:|Ran \d+ test|Test (?:Suites|Files))"
)
_ERROR = re.compile(
    r"^[E>]\s|\w(?:Error|Exception)\b|\bError\b|\bpanic|^\s*[\w/.-]+\.\w+:\d+: \S"
    r"|(?i:assert|\b(?:error|expected|actual|received|got|want|left|right)\b:?\s|no such file|not found|cannot )"
)
_CONTEXT = re.compile(r"^\s*(?:\d+ ?\||at |File \"|❯ )|Warning\b")  # Neighbouring source lines, and the stack.
_INCIDENTAL = re.compile(
    r"0x[0-9a-f]+|(?<=\w):\d+(?::\d+)?\b|\bline \d+|^> *\d+ ?\||\(\d+\)(?= panicked)|\b[\d.]+ ?[mµn]?s\b"
    r"|\S*(?:\.\.\.|/tmp/|/var/folders/)\S*"
)


def read_reasons(output: str, names: Collection[str]) -> Reasons:
    """The error lines below each heading that holds one of the names."""
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    named = (
        re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, longest_first))})(?![^\W_])") if longest_first else None
    )
    sections: list[tuple[str, list[str]]] = [("", [])]
    for line in plain(output, whole=True).splitlines():
        if named and _HEADING.search(line) and (found := named.findall(line)):
            sections.append((found[-1], []))
        elif _END.match(line):
            sections += [("", [])] if sections[-1] != ("", []) else []
        elif len(sections[-1][1]) < MOST_LINES:
            lines = sections[-1][1]
            follows_a_panic = bool(lines) and lines[-1].startswith("thread '")
            if (follows_a_panic or _ERROR.search(line)) and not _CONTEXT.search(line):
                lines.append(_INCIDENTAL.sub("", line).strip())
    reasons = defaultdict(set)
    for name, lines in sections:
        if lines:
            reasons[name].add(tuple(lines))
    return {name: frozenset(found) for name, found in reasons.items()}


def is_same_reason(name: str, now: Reasons, again: Reasons, then: Reasons) -> bool:
    """`again` is of a second run on the same code. If a reason differs even there, its numbers are left aside."""
    if name in now:
        ours, theirs = now[name], then.get(name) or frozenset().union(*then.values())  # It may have been renamed.
    else:  # The runner prints its errors above the name, or none at all.
        ours, theirs = now.get("", frozenset()), then.get(name) or then.get("", frozenset())
    if ours != again.get(name if name in now else "", ours):
        ours, theirs = _without_numbers(ours), _without_numbers(theirs)
    return ours <= theirs if name in now else ours == theirs


def _without_numbers(reasons: frozenset[Reason]) -> frozenset[Reason]:
    return frozenset(tuple(re.sub(r"[\w-]*\d[\w.:-]*", "#", line) for line in reason) for reason in reasons)
