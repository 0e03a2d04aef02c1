"""What it costs to bind results to the code, in a repository of 50,000 files."""

import itertools
import statistics
import time

from bench.timing import Figures, against, ratio, spread, timed
from tests.support.agent import PASSING, Agent
from tests.support.machine import PROJECT, Machine

FILES = 50_000
ROUNDS = 15


def measure() -> Figures:
    files = {f"shop/part_{n // 100}/item_{n}.py": f"N = {n}\n" for n in range(FILES)}
    times: dict[str, list[float]] = {name: [] for name in ("status", "check", "other", "finish", "untested")}
    with Machine() as machine:
        repo, api, numbers = machine.repo(PROJECT | files), machine.api(), itertools.count()
        agent = Agent(api.hook, repo)
        time.sleep(1.1)  # Git reads each file again that is as new as its index.
        machine.git(repo, "status")

        def job() -> None:
            agent.prompt("Tidy up the prices.")
            agent.write("shop/price.py", f"N = {next(numbers)}\n")

        for _ in range(ROUNDS + 1):
            times["status"].append(timed(lambda: machine.git(repo, "status", "--porcelain")))
            job()
            times["other"].append(timed(lambda: agent.bash("python report.py", "12 rows")))
            times["check"].append(timed(lambda: agent.bash("pytest -q", PASSING)))
            time.sleep(0.5)  # The model writes its last message.
            times["finish"].append(timed(lambda: agent.finish("Done.")))
            if api.get("/v1/decisions?limit=1")["decisions"][0]["detail"]["receipt"]["outcome"] != "verified":
                raise RuntimeError("the run was not bound to the code")
            job()
            times["untested"].append(timed(lambda: agent.finish("Done.")))
    status, check, other, finish, untested = (each[1:] for each in times.values())
    return [
        (f"git status with {FILES:,} files", spread(status)),
        ("a finish after a run of tests", f"{spread(finish)}; {against(ratio(finish, status), most=3)}"),
        ("a finish with no run", f"{spread(untested)}; {against(ratio(untested, status), most=3)}"),
        ("a call that runs tests, with its result", spread(check)),
        (
            "  more than any other call",
            against(statistics.median(check) - statistics.median(other), most=5, unit=" ms"),
        ),
    ]
