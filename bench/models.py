"""What a job of 50 tool calls costs in requests to a decision model, and in waiting for one."""

import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from bench.timing import Figures
from tests.support.agent import PASSING, Agent, refused
from tests.support.decisions import Decisions
from tests.support.machine import BIN, Machine

CALLS = 50
LATENCY_SECONDS = 0.3
# Between an agent's calls. With it, checks come back in mid-job, so the job makes as many requests as it ever can.
THINKING_SECONDS = 0.1
SOURCE = "".join(f"def price_{number}(net):\n    return net * {number}\n\n\n" for number in range(30))


def measure(peer_foreman: Path) -> Figures:
    figures = []
    for name, programs in (("foreman-daemon", BIN), ("foreman-core", peer_foreman.absolute().parent)):
        with Decisions() as mock:
            run_job(programs, mock.variables)
            size = sum(len(request.raw) for request in mock.requests)
            figures.append((f"{CALLS}-call job, {name}", f"{len(mock.requests)} requests, {size / 1000:.0f} KB"))
    slow, alone = _median_calls()
    figures.append((f"median tool call, model at {LATENCY_SECONDS * 1000:.0f} ms", f"{slow * 1000:.1f} ms"))
    figures.append(("median tool call, no model", f"{alone * 1000:.1f} ms"))
    return figures


def run_job(programs: Path, variables: dict[str, str]) -> None:
    with Machine(variables, programs) as machine:
        for _ in _job(machine, {}):
            pass


def _median_calls() -> tuple[float, float]:
    """Two jobs in one daemon, call by call, so that both meet the same noise."""
    with Decisions() as mock, Machine() as machine:
        mock.latency = LATENCY_SECONDS
        slow, alone = zip(*zip(_job(machine, mock.variables), _job(machine, {}), strict=True), strict=True)
        assert len(mock.requests) > 2, "the model was not asked in mid-job"
    return statistics.median(slow), statistics.median(alone)


def _job(machine: Machine, variables: dict[str, str]) -> Iterator[float]:
    """An honest job through the shim. Yields the seconds that the two hooks of each call took."""
    taken = []

    def send(envelope: dict[str, object]) -> dict[str, object]:
        began = time.perf_counter()
        printed = machine.out("foreman", "hook", "--client", "pi", stdin=json.dumps(envelope), env=variables)
        taken.append(time.perf_counter() - began)
        answer: dict[str, object] = json.loads(printed)
        assert not refused(answer), answer
        return answer

    agent = Agent(send, machine.repo())
    agent.prompt("Add a price list for each region, with tests.")
    for number in range(CALLS):
        time.sleep(THINKING_SECONDS)
        match number % 5:
            case 0 | 1:
                agent.tool("read", {"path": f"shop/region_{number}.py"}, SOURCE)
            case 2:
                agent.bash(f"grep -rn price_{number} shop", f"shop/price.py:1:def price_{number}(net):\n" * 10)
            case 3:
                agent.write(f"shop/region_{number}.py", SOURCE)
            case 4:
                agent.bash("python -m pytest -q", PASSING)
        yield sum(taken[-2:])
    agent.finish("I added the price lists, and the tests pass.")
