"""Many sessions, long sessions, and what they leave behind."""

import itertools
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from bench.timing import Figures, against, interleaved, megabytes, ratio, spread, timed
from bench.workload import envelope, finish, prompt, silent, tool_events
from tests.support.agent import Agent
from tests.support.machine import Machine
from tests.support.waiting import daemon_pid, until

SLOW_SECONDS = 8


def stepper(machine: Machine, session: str, repo: Path) -> Callable[[], None]:
    """A prompted session on a connection of its own. Each call sends its next tool event."""
    api, events = machine.api(), tool_events(session, repo)
    silent(api.hook(prompt(session, repo)))
    return lambda: silent(api.hook(next(events)))


def measure() -> Figures:
    return [*_crowd(), *_long_session(), *_many_sessions(), *_footprint()]


def _crowd() -> Figures:
    with Machine() as machine, ThreadPoolExecutor(33) as pool:
        slow = f'[[evidence.commands]]\nid = "slow"\ncommand = ["sleep", "{SLOW_SECONDS}"]\nrequired = true\n'
        machine.configure(slow)
        repo = machine.repo()
        steps = [stepper(machine, f"crowd-{n}", repo) for n in range(32)]
        began = time.perf_counter()
        times = [t for each in pool.map(lambda step: [timed(step) for _ in range(300)], steps) for t in each]
        rate = len(times) / (time.perf_counter() - began)
        alone = [timed(steps[0]) for _ in range(600)]
        api = machine.api()
        silent(api.hook(prompt("slow", repo)))
        Agent(api.hook, repo, "slow").write("shop/price.py", "changed = True\n")
        waiting = pool.submit(timed, lambda: api.hook(finish("slow", repo)))
        time.sleep(0.5)
        beside = [timed(steps[0]) for _ in range(600)]
        if waiting.done() or waiting.result() < SLOW_SECONDS * 1000:
            raise RuntimeError("the slow evidence command did not run beside the calls")
    return [
        ("32 sessions at once, in all", against(rate, least=500, unit=" events/s")),
        ("  each event", spread(times)),
        ("beside another session's slow evidence command", f"{spread(beside)}; {ratio(beside, alone):.2f}x alone"),
    ]


def _long_session() -> Figures:
    with Machine() as machine:
        repo = machine.repo()
        old = stepper(machine, "old", repo)
        for _ in range(2 * 5000):
            old()
        times: dict[str, list[float]] = {"young": [], "old": []}
        for n in range(10):
            young = stepper(machine, f"young-{n}", repo)
            for _ in range(2 * 35):
                young()
            for name, each in interleaved({"young": young, "old": old}, 60).items():
                times[name] += each
    return [("step 5,000 against step 50", against(ratio(times["old"], times["young"]), most=1.25))]


def _many_sessions() -> Figures:
    with Machine() as few, Machine() as many:
        steps = {}
        for name, machine, count in (("few", few, 10), ("many", many, 10_000)):
            api, repo = machine.api(), machine.repo()
            machine.configure("[checkpoints]\nenabled = false\n")  # Only to fill the database sooner.
            for n in range(count - 1):
                for event in itertools.islice(tool_events(f"stored-{n}", repo), 2):
                    silent(api.hook(event))
                silent(api.hook(envelope(f"stored-{n}", repo, {"type": "session_shutdown"})))
            machine.configure("")
            steps[name] = stepper(machine, "measured", repo)
        times = interleaved(steps, 1200)
        status = [timed(partial(api.get, "/v1/status")) for _ in range(20)]
    return [
        ("10,000 stored sessions against 10", against(ratio(times["many"], times["few"]), most=1.25)),
        ("  GET /v1/status with 10,000", spread(status)),
    ]


def resident_megabytes(machine: Machine) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(daemon_pid(machine))])) * 1024 / 1e6


def _footprint() -> Figures:
    """200 sessions of 500 events, with room for 20,000 decisions."""
    memory, disk = [], []
    with Machine() as machine:
        machine.configure("[daemon]\nmax_decisions = 20000\n")
        api, repo = machine.api(), machine.repo()
        for n in range(200):
            (repo / "shop/stock.py").write_text(f"revision = {n}\n")
            session = f"day-{n}"
            for event in [prompt(session, repo), *itertools.islice(tool_events(session, repo), 498)]:
                silent(api.hook(event))
            api.hook(finish(session, repo))
            if n % 50 == 49:
                memory.append(resident_megabytes(machine))
                disk.append(megabytes(machine.data, "foremand.db*"))
        until(lambda: api.ask("GET", "/v1/decisions/70000")[0] == 404, 120)
        rest = megabytes(machine.data) - megabytes(machine.data, "foremand.db*")
    return [
        ("memory after 100,000 events", against(memory[-1], most=130, unit=" MB")),
        ("  at each 25,000", ", ".join(f"{size:.1f}" for size in memory) + " MB"),
        ("database at each 25,000, keeping 20,000", ", ".join(f"{size:.1f}" for size in disk) + " MB"),
        ("  200 checkpoints and the log", f"{rest:.1f} MB"),
    ]
