"""`status` and `digest` over many stored jobs."""

import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench.timing import Figures, against, interleaved, ratio, spread
from bench.workload import PROMPT, SOURCE
from foreman_daemon.core.receipt import ChangedFile, Receipt
from tests.cli.seeding import History
from tests.support.machine import Machine

FEW, MANY = 200, 6000
JOB_SECONDS = 60  # From one job's start to the next's.


def measure() -> Figures:
    return [*_growth(sessions=2), *_growth(sessions=100), *_full_day()]


def _seed(machine: Machine, sessions: int, jobs: int, decisions: int) -> None:
    """The sessions take turns at `jobs` jobs, which end now. Each job has `decisions`, and one is an objection."""
    repos: list[Path] = [machine.repo() for _ in range(5)]
    files = [ChangedFile(path=f"shop/part_{n}.py", status="modified") for n in range(5)]
    receipt = Receipt(outcome="verified", files=files, files_changed=len(files))
    began = time.time() - jobs * JOB_SECONDS
    with History(machine.layout) as history:
        shared = {"jobs": jobs // sessions, "started_at": began}
        rows = [
            history.session(f"day-{n}", age=(sessions - 1 - n) * JOB_SECONDS, root=str(repos[n % len(repos)]), **shared)
            for n in range(sessions)
        ]
        for number in range(jobs):
            age = (jobs - 1 - number) * JOB_SECONDS
            add = partial(history.decision, rows[number % sessions], job=number // sessions + 1, age=age)
            add(PROMPT, kind="prompt")
            for step in range(decisions - 3):
                add(f"grep -rn total_{step} shop", kind=("call", "result")[step % 2])
            add("git reset --hard", action="block", rules=["a-rule"])
            add("Done.", kind="finish", receipt=receipt, diff=SOURCE * 3)


def _growth(sessions: int) -> Figures:
    """On the routes, where no start of Python hides the difference. The digests are of the same 100 jobs."""
    with ExitStack() as stack:
        apis = {}
        for jobs in (FEW, MANY):
            machine = stack.enter_context(Machine())
            _seed(machine, sessions, jobs, 10)
            apis[jobs] = machine.api(), time.time() - 100 * JOB_SECONDS
        figures = []
        for name in ("status", "digest"):
            asks = {str(jobs): partial(api.get, f"/v1/{name}?since={since}") for jobs, (api, since) in apis.items()}
            few, many = interleaved(asks, 40).values()
            figures += [
                (f"{name} with {MANY:,} jobs stored in {sessions} sessions", spread(many)),
                (f"  against {FEW}", against(ratio(many, few), most=1.25)),
            ]
    return figures


def _full_day() -> Figures:
    sessions, jobs, decisions = 200, 1000, 100
    with Machine() as machine:
        _seed(machine, sessions, jobs, decisions)

        def digest() -> None:
            if not machine.out("foremand", "digest", "--since", "1d").startswith(f"{jobs:,} jobs"):
                raise RuntimeError("the digest does not have every job")

        alone = interleaved({"digest": digest}, 5)["digest"]
        machine.api()
        served = interleaved({"digest": digest}, 5)["digest"]
    return [
        (f"digest of {jobs * decisions:,} decisions, {how}", against(ratio(times, [1000]), most=1, unit=" s"))
        for how, times in (("with no daemon", alone), ("with a daemon", served))
    ]
