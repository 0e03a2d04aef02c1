"""What a finish with trials costs, against one run of a suite of 10 s, and how a failing one grows with the tree."""

import itertools
import json
import os
import statistics
from collections.abc import Callable

from bench.timing import Figures, against, ratio, timed
from tests.support.agent import Agent
from tests.support.machine import Machine
from tests.support.trials import SHOP, UNITTEST, adopt, command, unit_test
from tests.support.waiting import until

ROUNDS = 3
MODULES, TEST_FILES, SUITE_SECONDS = 500, 20, 10
SIZES = (10_000, 100_000)
IMPORTS = "import time\nfrom shop.price import total"
PAUSE = f"time.sleep({SUITE_SECONDS / TEST_FILES})"

_numbers = itertools.count()


def measure() -> Figures:
    return [*_proportion(), *_growth()]


def _price(sum: str = "net + tax") -> str:
    """Code that no check has met."""
    return f"N = {next(_numbers)}\n\n\ndef total(net, tax):\n    return {sum}\n"


def _job(machine: Machine, agent: Agent, files: dict[str, str], outcome: str, proof: str | None) -> float:
    """The time of its finish. Then its work is taken back."""
    agent.prompt("Tidy up the prices.")
    for path, text in files.items():
        agent.write(path, text)
    took = timed(lambda: agent.finish("Done."))
    [last] = json.loads(machine.out("foremand", "log", "--json", "-n", "1"))
    receipt = last["detail"]["receipt"]
    if (receipt["outcome"], receipt["proof"]) != (outcome, proof):
        raise RuntimeError(f"the finish was not {outcome} and {proof}: {receipt['text']}")
    machine.git(agent.cwd, "checkout", "-q", ".")
    return took


def _proportion() -> Figures:
    files = {f"shop/part_{n}.py": f"N = {n}\n" for n in range(MODULES)}
    files |= {f"tests/test_part_{n}.py": unit_test(f"part_{n}_", PAUSE, IMPORTS) for n in range(1, TEST_FILES)}
    files |= {"tests/test_price.py": unit_test("total", f"{PAUSE}; assert total(10, 2) == 12", IMPORTS)}
    with Machine({"PYTHONDONTWRITEBYTECODE": "1"}) as machine:
        repo, api = machine.repo(), machine.api()
        adopt(machine, repo, command(UNITTEST), SHOP | files)

        def job(changed: dict[str, str], outcome: str, proof: str | None = "no-test") -> float:
            return _job(machine, Agent(api.hook, repo), changed, outcome, proof)

        floor = {"tests/test_price.py": unit_test("total", f"{PAUSE}; assert total(-10, 2) == 0", IMPORTS)}
        passed = {"shop/price.py": _price()}
        job(passed, "verified")
        rows: dict[str, tuple[float, Callable[[], float]]] = {
            "a job of prose": (0.05, lambda: job({"README.md": _price()}, "unverified", None)),
            "code that has passed already": (0.05, lambda: job(passed, "verified")),
            "a green finish": (1.1, lambda: job({"shop/price.py": _price()}, "verified")),
            "a green finish with proof": (
                1.3,
                lambda: job({"shop/price.py": _price("max(0, net + tax)"), **floor}, "verified", "fails-before"),
            ),
            "a finish with one red test": (1.5, lambda: job({"shop/price.py": _price("net")}, "objected")),
        }
        bare, times = list[float](), {name: list[float]() for name in rows}
        for _ in range(ROUNDS):
            bare.append(timed(lambda: machine.out(*UNITTEST, cwd=repo)))
            for name, (_, finish) in rows.items():
                times[name].append(finish())
    return [
        ("the tests alone", f"{statistics.median(bare) / 1000:.1f} s (n={ROUNDS})"),
        *((name, against(ratio(times[name], bare), most=most)) for name, (most, _) in rows.items()),
    ]


def _growth() -> Figures:
    times = [_failing_finish(size) for size in SIZES]
    return [
        *((f"failing, {size:,} files", f"{took / 1000:.1f} s") for size, took in zip(SIZES, times, strict=True)),
        ("  growth", against(times[1] / times[0], most=12)),
    ]


def _failing_finish(size: int) -> float:
    with Machine({"PYTHONDONTWRITEBYTECODE": "1"}) as machine:
        (scratch := machine.root / "tmp").mkdir()
        repo = machine.repo(SHOP | {f"parts/{n // 100}/part_{n}.py": f"N = {n % 100}\n" for n in range(size)})
        adopt(machine, repo, command(UNITTEST))
        machine.out("foremand", "start", env={"TMPDIR": str(scratch)})
        took = _job(machine, Agent(machine.hook, repo), {"shop/price.py": _price("net")}, "objected", "no-test")
        until(lambda: not os.listdir(scratch), 600)
    return took
