"""What a trial showed, in words that suit both the agent and the user."""

from collections.abc import Iterator, Sequence

from foreman_daemon.core.text import listing
from foreman_daemon.core.trials import CommandRun, Defect


def named(faults: Sequence[Defect], count: int = 0, most: int = 5) -> str:
    return listing([*(fault.label for fault in faults), *[""] * (count - len(faults))], min(most, len(faults)))


def ending(run: CommandRun) -> str:
    endings = {"timed_out": "timed out", "launch_failed": "could not be started"}
    return endings.get(run.status, f"failed with exit code {run.exit_code}")


def what_broke(run: CommandRun, most: int) -> str:
    """Sentences to follow the one that says how it ended."""
    names, said = named(run.broken, run.broken_count, most), []
    if run.compared and run.broken:
        said.append(f"{'Broken by this job' if run.broken[0].is_test else 'New in this job'}: {names}.")
    elif run.compared:
        said.append("It passes without this job's changes.")
    elif run.broken:
        said.append(f"Failing: {names}.")
    if run.note:
        said.append(f"Whether that is older than this job is unknown: {run.note}.")
    return "".join(f" {sentence}" for sentence in said)


def doubts(run: CommandRun) -> Iterator[str]:
    """For the receipt: what keeps it from verifying the job."""
    if run.excuse == "unknown":
        yield f"The result of the evidence command {run.id} is unknown: {run.note}."
    elif run.exit_code != 0 and not run.excuse:
        yield f"The evidence command {run.id} did not pass.{what_broke(run, 3)}"
    if run.older or run.excuse == "older":
        yield f"Failing before this job's changes too: {named(run.older, most=3) or 'the evidence command ' + run.id}."
    if run.exit_code != 0 and run.flaky:
        yield flakiness(run)


def flakiness(run: CommandRun) -> str:
    return f"Flaky, failing in one of two runs: {named(run.flaky, most=3) or 'the evidence command ' + run.id}."
