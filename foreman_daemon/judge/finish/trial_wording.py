"""What a trial showed, in words that suit both the agent and the user."""

from collections.abc import Iterator, Sequence

from foreman_daemon.core.text import listing
from foreman_daemon.core.trials import CommandRun, Defect

PRINTED = " It printed:\n"


def named(faults: Sequence[Defect], count: int = 0, most: int = 5) -> str:
    return listing([*(fault.label for fault in faults), *[""] * (count - len(faults))], min(most, len(faults)))


def ending(run: CommandRun) -> str:
    endings = {"timed_out": "timed out", "launch_failed": "could not be started"}
    return endings.get(run.status, f"failed with exit code {run.exit_code}")


def what_broke(run: CommandRun, most: int) -> str:
    """Sentences to follow the one that says how it ended."""
    names, said = named(run.broken, run.broken_count, most), []
    if run.compared and run.status == "timed_out":
        said.append("It ends in time without this job's changes.")
    elif run.compared and run.broken:
        said.append(f"{'Broken by this job' if run.broken[0].is_test else 'New in this job'}: {names}.")
    elif run.compared:
        said.append("It passes without this job's changes.")
    elif run.broken:
        said.append(f"Failing: {names}.")
    if run.note:
        said.append(f"Whether that is older than this job is unknown: {run.note}.")
    return "".join(f" {sentence}" for sentence in said)


def failure(run: CommandRun) -> str:
    if run.excuse == "older":
        return f"Failing before this job too: {named(run.older, most=3) or 'the check ' + run.id}."
    return f"The check {run.id} {ending(run)}.{what_broke(run, 3)}"


def gaps(run: CommandRun) -> Iterator[str]:
    """What its result leaves unknown."""
    if run.excuse == "unknown":
        yield f"The result of the check {run.id} is unknown: {run.note}."
    elif run.note:
        yield f"Whether {run.id} failed before this job is unknown: {run.note}."


def flakiness(run: CommandRun) -> str:
    return f"Flaky, failing in one of two runs: {named(run.flaky, most=3) or 'the check ' + run.id}."


def side_effects(run: CommandRun) -> str:
    assert run.touched
    done = {"deleted": run.touched.deleted, "changed": run.touched.changed}
    what = " and ".join(f"{verb} {listing(paths, 4)}" for verb, paths in done.items() if paths)
    way_back = f" `foremand undo {run.touched.checkpoint}` goes back to before it." if run.touched.checkpoint else ""
    return f"The check {run.id}, or something that ran beside it, {what}.{way_back}"


def remarks(run: CommandRun) -> Iterator[str]:
    """What is worth telling, and casts no doubt on the job."""
    if run.excuse == "flaky" or run.flaky:
        yield flakiness(run)
    if run.touched and not run.touched.is_harm:
        yield side_effects(run)
