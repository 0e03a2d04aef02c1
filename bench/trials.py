"""What a finish with a trial costs on top of one run of its command, when nothing fails."""

import itertools
import json
import statistics

from bench.timing import Figures, against, interleaved, ratio, spread, timed
from tests.support.agent import Agent
from tests.support.machine import PROJECT, Machine
from tests.support.trials import UNITTEST, adopt, command, unit_test

ROUNDS = 9
MODULES = 500
WORK = "assert sum(total(n, 1) - n for n in range(10_000_000)) == 10_000_000"


def measure() -> Figures:
    files = {f"shop/part_{n}.py": f"N = {n}\n" for n in range(MODULES)}
    with Machine() as machine:
        repo, api = machine.repo(PROJECT | files), machine.api()
        adopt(machine, repo, command(UNITTEST), {"tests/test_price.py": unit_test("total", WORK)})
        agent, numbers, finishes = Agent(api.hook, repo), itertools.count(), list[float]()

        def job() -> None:
            agent.prompt("Tidy up the prices.")
            agent.write("shop/price.py", f"N = {next(numbers)}\n\n\ndef total(net, tax):\n    return net + tax\n")
            finishes.append(timed(lambda: agent.finish("Done.")))
            [last] = json.loads(machine.out("foremand", "log", "--json", "-n", "1"))
            if last["detail"]["receipt"]["outcome"] != "verified":
                raise RuntimeError("the finish was not verified by a trial")

        bare = interleaved({"job": job, "bare": lambda: machine.out(*UNITTEST, cwd=repo)}, ROUNDS)["bare"]
    added = statistics.median(finishes[1:]) - statistics.median(bare)
    return [
        ("the tests alone", spread(bare)),
        ("a finish that tries them", f"{spread(finishes[1:])}; {added:.0f} ms more"),
        ("  against one run", against(ratio(finishes[1:], bare), most=1.1)),
    ]
