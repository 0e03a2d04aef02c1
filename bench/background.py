"""What a finish costs when its check runs in the background."""

import statistics

from bench.timing import Figures, against, spread, timed
from tests.support.agent import Agent
from tests.support.machine import PROJECT, Machine
from tests.support.trials import UNITTEST, adopt, command, unit_test

ROUNDS = 9
MODULES = 500
SUITE = {"tests/test_price.py": unit_test("total", "time.sleep(10)", imports="import time")}


def measure() -> Figures:
    files = {f"shop/part_{n}.py": f"N = {n}\n" for n in range(MODULES)}
    with Machine() as machine:
        repo, api = machine.repo(PROJECT | files), machine.api()
        adopt(machine, repo, command(UNITTEST, background=True), SUITE)
        bare = timed(lambda: machine.out(*UNITTEST, cwd=repo))
        agent, finishes = Agent(api.hook, repo), []
        for number in range(ROUNDS + 1):
            agent.prompt("Tidy up the prices.")
            agent.write("shop/price.py", f"N = {number}\n")
            finishes.append(timed(lambda: agent.finish("Done.")))
            if [each["status"] for each in api.get("/v1/status")["late"]] != ["running"]:
                raise RuntimeError("the finish started no check")
    return [
        ("one run of a 10 s suite", f"{bare:.0f} ms"),
        ("a finish that starts it", spread(finishes[1:])),
        ("  a background check, against one run", against(statistics.median(finishes[1:]) / bare, most=0.05)),
    ]
