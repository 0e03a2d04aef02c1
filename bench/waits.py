"""What a person waits for, in starts of bare Python, and a digest of a full database."""

import json
import shutil
import sys
from functools import partial
from pathlib import Path

from bench.timing import Figures, against, interleaved, ratio, spread, timed
from bench.workload import PROMPT, SOURCE, finish, prompt
from foreman_daemon.core.receipt import ChangedFile, Receipt
from foreman_daemon.hosts.wiring.base import shim_command
from tests.cli.seeding import History
from tests.support.machine import Machine

ROUNDS = 30
SESSIONS, JOBS, DECISIONS = 200, 5, 100  # The last two are of each session and of each job.


def measure() -> Figures:
    return [*_starts(), *_digest()]


def _starts() -> Figures:
    with Machine() as machine:
        repo, api = machine.repo(), machine.api()
        for session in ("first", "second", "third"):
            for event in (prompt(session, repo), finish(session, repo)) * 2:
                api.hook(event)
        python = partial(machine.out, sys.executable, "-c", "pass")
        times = interleaved({"python": python, "status": partial(machine.out, "foremand", "status")}, ROUNDS)
        figures = [
            ("python -c pass", spread(times["python"])),
            ("foremand status, with a daemon running", spread(times["status"])),
            ("  in starts of bare Python", against(ratio(times["status"], times["python"]), most=10)),
        ]
        event = json.dumps(prompt("first", repo))  # A day begins with a prompt, which costs more than a call.
        hook = partial(machine.out, *shim_command(), "hook", "--client", "pi", stdin=event)
        for name, is_new in (("the day's first hook", False), ("the first hook ever", True)):
            first, beside = [], []
            for _ in range(ROUNDS):
                machine.out("foremand", "stop")
                if is_new:
                    shutil.rmtree(machine.data)
                beside += [timed(python) for _ in range(3)]
                first.append(timed(hook))
            figures += [(name, spread(first)), ("  in starts of bare Python", against(ratio(first, beside), most=40))]
    return figures


def _seed(machine: Machine, repos: list[Path]) -> None:
    """One decision in a hundred is an objection."""
    files = [ChangedFile(path=f"shop/part_{n}.py", status="modified") for n in range(5)]
    with History(machine.layout) as history:
        for number in range(SESSIONS):
            session = history.session(f"day-{number}", root=str(repos[number % len(repos)]))
            for job in range(1, JOBS + 1):
                history.decision(session, PROMPT, kind="prompt", job=job)
                for step in range(DECISIONS - 3):
                    history.decision(session, f"grep -rn total_{step} shop", kind=("call", "result")[step % 2], job=job)
                history.decision(session, "git reset --hard", action="block", rules=["a-rule"], job=job)
                receipt = Receipt(outcome="verified", files=files, files_changed=len(files))
                history.decision(session, "Done.", kind="finish", job=job, receipt=receipt, diff=SOURCE * 3)


def _digest() -> Figures:
    total = SESSIONS * JOBS * DECISIONS
    with Machine() as machine:
        _seed(machine, [machine.repo() for _ in range(5)])

        def digest() -> None:
            if not machine.out("foremand", "digest", "--since", "1d").startswith(f"{SESSIONS * JOBS:,} jobs"):
                raise RuntimeError("the digest does not have every job")

        alone = interleaved({"digest": digest}, 5)["digest"]
        machine.api()
        served = interleaved({"digest": digest}, 5)["digest"]
    return [
        (
            f"digest of {total:,} decisions, {how}",
            against(ratio(times, [1000]), most=1, unit=" s"),
        )
        for how, times in (("with no daemon", alone), ("with a daemon", served))
    ]
