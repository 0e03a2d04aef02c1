"""What a person waits for, in starts of bare Python, and an event beside release 1.1.0."""

import json
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial

from bench import peers
from bench.scale import resident_megabytes, stepper
from bench.timing import Figures, against, interleaved, ratio, spread, timed
from bench.workload import envelope, finish, prompt, silent
from foreman_daemon.hosts.wiring.base import shim_command
from tests.support.agent import PASSING, Agent
from tests.support.machine import PROJECT, Machine

ROUNDS = 10
TYPING_SECONDS = 3
# Each wait with its limit, in starts of bare Python.
LIMITS = {
    "a session's start, with no daemon": 4,
    f"the prompt typed {TYPING_SECONDS} s later": 15,
    f"`status`, from {TYPING_SECONDS} s after the session's start": 20,
    "a prompt with no daemon and no session start": 120,
    "the same with no database either": 120,
}


def measure() -> Figures:
    return [*_starts(), *_wide_finish(), *_beside_baseline()]


def _starts() -> Figures:
    start, typed, status, cold, first = LIMITS
    times, python = defaultdict[str, list[float]](list), list[float]()
    with Machine() as machine:
        repo, api = machine.repo(), machine.api()
        for session in ("first", "second", "third"):
            for event in (prompt(session, repo), finish(session, repo)) * 2:
                api.hook(event)

        def hook(event: object) -> None:
            silent(json.loads(machine.out(*shim_command(), "hook", "--client", "pi", stdin=json.dumps(event))))

        def stop() -> None:
            machine.out("foremand", "stop")
            python.extend(timed(partial(machine.out, sys.executable, "-c", "pass")) for _ in range(3))

        for number in range(ROUNDS):
            session = f"day-{number}"
            after_start = {
                typed: partial(hook, prompt(session, repo)),
                status: partial(machine.out, "foremand", "status"),
            }
            for name, work in after_start.items():
                stop()
                times[start].append(timed(partial(hook, envelope(session, repo, {"type": "session_start"}))))
                time.sleep(TYPING_SECONDS)
                times[name].append(timed(work))
        for name in (cold, first):
            for number in range(ROUNDS):
                stop()
                if name == first:
                    shutil.rmtree(machine.data)
                times[name].append(timed(partial(hook, prompt(f"cold-{number}", repo))))
    figures = [("python -c pass", spread(python))]
    for name, most in LIMITS.items():
        starts = against(ratio(times[name], python), most)
        figures += [(name, spread(times[name])), ("  in starts of bare Python", starts)]
    return figures


def _module(number: int, revision: int) -> str:
    """About 400 lines. A revision rewrites a tenth of its functions, and gives every tenth file a suppression."""
    noted = "  # noqa: E501" if number % 10 == 0 and revision % 2 else ""
    return "".join(
        f'def price_{n}(order):\n    """The price of line {n}."""\n    if order.kind == "bulk":\n'
        f"        return order.net * {n}\n    rate = rates.get(order.country, {revision if n % 10 == 0 else 0})"
        f"{noted if n == 0 else ''}\n    return round(order.net * rate, 2)\n\n\n"
        for n in range(50)
    )


def _wide_finish() -> Figures:
    with Machine() as machine:
        repo = machine.repo(PROJECT | {f"shop/m{n}.py": _module(n, 0) for n in range(40)})
        finishes, starts = [], []
        for revision in range(1, 17):
            agent = Agent(machine.api().hook, repo)
            agent.prompt("Change the default rate.")
            agent.bash("./tools/rewrite", effects={f"shop/m{n}.py": _module(n, revision) for n in range(40)})
            agent.bash("pytest -q", PASSING)
            finishes.append(timed(lambda agent=agent: silent(agent.finish("The rate is changed. The tests pass."))))
            starts.append(timed(partial(subprocess.run, [sys.executable, "-c", "pass"], check=True)))
            machine.git(repo, "commit", "-qam", "Change the rate")
    return [
        ("finish with 40 files", spread(finishes[1:])),
        ("  in starts of bare Python", against(ratio(finishes[1:], starts[1:]), most=30)),
    ]


def _beside_baseline() -> Figures:
    with Machine() as ours, Machine(bin=peers.baseline()) as old:
        steps = {name: stepper(machine, "s", machine.repo()) for name, machine in (("ours", ours), ("old", old))}
        time.sleep(TYPING_SECONDS)  # Both load the rest of their code.
        times = interleaved(steps, 2400)
        memory = resident_megabytes(ours)
    return [
        ("a tool event over the socket", spread(times["ours"])),
        ("  in 1.1.0", spread(times["old"])),
        ("  ratio of the medians", against(ratio(times["ours"], times["old"]), most=1.5)),
        ("memory of the daemon, with its readers warm", against(memory, most=130, unit=" MB")),
    ]
