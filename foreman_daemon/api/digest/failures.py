"""The checks that still fail, on each branch of a repository. It blocks: call it from a thread."""

import re
from collections.abc import Iterator, Mapping, Sequence

from foreman_daemon.api.digest.jobs import PastJob
from foreman_daemon.api.digest.recorded import Leftover, has_failures
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.evidence import Placed, Result, RunScope
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.core.receipt import Receipt
from foreman_daemon.core.text import listing
from foreman_daemon.judge.finish.failures import Failure, clears, repeats
from foreman_daemon.workspace.git import branch_tips


def failures(root: str, jobs: Sequence[PastJob], results: Sequence[Result]) -> Iterator[Leftover]:
    """`jobs` come with the latest finish first. Each failure is told once, with the last job that saw it."""
    tips = branch_tips(root) if any(has_failures(job.receipt) for job in jobs) else None
    told: set[tuple[str, str]] = set()
    verified: set[str] = set()
    for job in jobs:
        if not (job.finish and (receipt := job.receipt)):
            continue
        branch, finished_at = receipt.branch, job.finish.at
        is_gone = bool(branch and tips) and branch not in (tips or ())
        if has_failures(receipt) and not is_gone and not (branch in verified or (verified and not branch)):
            goes_along = not branch or _is_only_in_the_tree(job, receipt, tips or {})
            later = [each for each in results if each.at > finished_at]
            later = [each for each in later if each.branch == branch or (goes_along and each.root == job.folder)]
            names = (name for name in _names(receipt) if (branch, name) not in told and name != "CI")  # See late.py.
            if left := [name for name in names if not is_mended(name, job.folder, results, later)]:
                told.update((branch, name) for name in left)
                yield Leftover("failing", listing(left, 3), job, job.finish)
        verified.update([branch] * (receipt.outcome == "verified"))


def _is_only_in_the_tree(job: PastJob, receipt: Receipt, tips: Mapping[str, int]) -> bool:
    """Work that was never committed on a branch goes along to the next."""
    is_older = any(line.startswith("Failing before") for line in receipt.unverified)
    return bool(receipt.files) and not is_older and tips.get(receipt.branch, 0) < int(job.started_at)


def _names(receipt: Receipt) -> Sequence[str]:
    """1.0.0 named them only in a sentence."""
    lists = (line.partition(": ")[2].removesuffix(".") for line in receipt.unverified if line.startswith("Failing "))
    return receipt.failing or [name for names in lists for name in re.split(", | and ", names)]


def is_mended(name: str, root: str, results: Sequence[Result], later: Sequence[Result]) -> bool:
    failed = (each for each in reversed(results) if each.status == "failed" and each not in later)
    unknown = Result(scope=RunScope(folder=root))
    origin = next((each for each in failed if name in _names_in(each)), unknown)
    if origin is unknown and any(each.status == "passed" and name in _names_in(each) - {"tests"} for each in later):
        return True
    fault = next((each for each in origin.faults if each.label == name), None)
    file, test = fault[:2] if fault else ("", "") if name == "tests" else name.rpartition("::")[::2]
    failure = Failure(FailedTest(file=file, name=test), Placed(origin))
    runs = (each for each in later if each.kind is origin.kind and each.status != "unknown")
    if origin.kind is not CheckKind.TESTS:
        return any(each.status == "passed" and repeats(each, origin) for each in runs)
    return any(
        clears(Placed(each), failure) and not (each.status == "failed" and name in _names_in(each)) for each in runs
    )


def _names_in(result: Result) -> set[str]:
    """As a receipt would name what fails in it."""
    if result.kind is CheckKind.TESTS:
        return {"tests", *(fault.label for fault in result.faults)}
    return {result.tool, *([result.trial.id] if result.trial else [])}
