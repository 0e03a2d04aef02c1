"""A receipt as the host shows it to the user. It never says "verified", which stops people reading the diff."""

from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.receipt import HEADINGS, SPEAKER, Receipt, ReceiptCheck
from foreman_daemon.core.text import counted, digest, listing
from foreman_daemon.judge.finish.standing import standing_of

MOST_LINES = 6
SHORT_GAP = 80  # One gap as short as this stays on the first line.


def receipt_text(receipt: Receipt) -> str:
    """One line when all is well. Nothing after a job that changed and checked nothing."""
    if receipt.outcome == "no-change" and not (receipt.checks or receipt.unverified):
        return ""
    done = "; ".join(_done(receipt))
    heading = "needs a look" if receipt.outcome == "unverified" and receipt.verified else HEADINGS[receipt.outcome]
    first = [f"{SPEAKER}{heading}{f' ({done})' if done else ''}.", *_passed(receipt.checks), *_running(receipt.checks)]
    lines = [*receipt.unverified, *receipt.remarks]
    if len(receipt.unverified) == 1 and len(lines[0]) <= SHORT_GAP:
        first.append(lines.pop(0))
    more = [f"and {len(lines) - MOST_LINES} more"] if lines[MOST_LINES:] else []
    return "\n- ".join([" ".join(first), *lines[:MOST_LINES], *more])


def news_in(view: View, receipt: Receipt) -> str:
    """The same for a receipt that says the same of the same work."""
    standing = standing_of(view)
    runs = (*standing.runs, *(state.run for state in standing.checks))
    times = [
        *(edit.at for edit in standing.edits.values()),
        *(run.result.at for run in runs),
        view.session.ledger.retouched_at,
    ]
    return digest(receipt.text, str(max(times)))


def _done(receipt: Receipt) -> Iterator[str]:
    files = [each.path for each in receipt.files if each.path not in receipt.deleted]
    pushed = "" if "failed" in receipt.push else receipt.push  # That has a line of its own.
    done = [listing(files) if receipt.files_changed <= 2 else counted(receipt.files_changed, "file")]
    done += [counted(len(receipt.commits), "commit")] if receipt.commits else []
    if done := list(filter(None, [*done, "not pushed" if receipt.unpushed else pushed])):
        yield ", ".join(done)
    if receipt.deleted:
        yield f"deleted {listing(receipt.deleted, 3)}"
    if allowed := [f"{mark.kind} in {mark.path}" for mark in receipt.marks if not mark.open]:
        yield f"as asked: {listing(allowed, 2)}"


def _passed(checks: Sequence[ReceiptCheck]) -> list[str]:
    """`719 tests, 69 skipped; lint; types.`"""
    passes = [check for check in checks if check.status == "passed"]
    tests = [check for check in passes if check.kind is CheckKind.TESTS]
    said = list(dict.fromkeys(_name_of(check) for check in passes if check not in tests))
    if tests:
        counts = {
            name: sum(getattr(check, name) or 0 for check in tests) for name in ("passed", "skipped", "deselected")
        }
        ran = counted(passed, "test") if (passed := counts.pop("passed")) else "tests"
        said.insert(0, ", ".join([ran, *(f"{number:,} {name}" for name, number in counts.items() if number)]))
    return [f"Passed: {'; '.join(said)}."] if said else []


def _running(checks: Sequence[ReceiptCheck]) -> list[str]:
    subjects = (f"The check {check.id}" if check.id else "CI" for check in checks if check.status == "running")
    return [f"{subject} is running." for subject in dict.fromkeys(subjects)]


def _name_of(check: ReceiptCheck) -> str:
    return {CheckKind.OTHER: f"`{check.command}`", CheckKind.CI: "CI"}.get(check.kind, check.kind.value)
