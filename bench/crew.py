"""What a job costs beside a bare Pi, and what four running children cost a hook."""

import statistics
import threading
import time
from collections.abc import Callable

from bench.scale import stepper
from bench.timing import Figures, against, interleaved, paired_ratio, ratio, spread, timed
from tests.crew.site import Site, answer
from tests.support.machine import Machine
from tests.support.model import Call, Request, ScriptedModel, bash, call
from tests.support.pi import Pi

ROUNDS = 40
STEPS = [call("read", path="shop/price.py"), bash("git status --short"), bash("grep -rn total shop")]
REPLY_SECONDS = 1  # A quick model's time for one reply.
HOOK_ROUNDS, HOOK_SECONDS = 3, 4


def measure() -> Figures:
    with Machine() as machine, ScriptedModel() as model:
        site = Site(machine, model)
        return [*_jobs(site), *_hooks(site)]


def _jobs(site: Site) -> Figures:
    bare = Pi(site.machine, site.model, extensions=())

    def scripted(pause: float, last: Call | str, succeeds: Callable[[], bool]) -> Callable[[], None]:
        def reply(request: Request) -> Call | str:
            time.sleep(pause)
            return [*STEPS, last][request.turn]

        def run() -> None:
            site.model.script = reply
            if not succeeds():
                raise RuntimeError("the scripted run failed")

        return run

    figures = []
    for model, pause, rounds in (("an instant model", 0, ROUNDS), (f"{REPLY_SECONDS} s a reply", REPLY_SECONDS, 3)):
        contenders = {
            "bare pi": scripted(
                pause, "Done.", lambda: bare.print(site.repo, "--no-session", "Look.").stdout == "Done.\n"
            ),
            "a job": scripted(pause, answer(), lambda: site.jobs(task="Look.")[0]["success"]),
            "foremand run": scripted(pause, answer(), lambda: site.run("Look.").returncode == 0),
        }
        base, job, command = interleaved(contenders, rounds).values()
        run = paired_ratio(command, base)
        figures += [
            (f"bare pi, {len(STEPS)} tool calls, {model}", f"median {statistics.median(base):.0f} ms (n={rounds})"),
            ("  the same as a job", against(paired_ratio(job, base), most=1.2)),
            ("  the same through `foremand run`", against(run, most=1.1) if pause else f"{run:.2f}x"),
        ]
    return figures


def _hooks(site: Site) -> Figures:
    step, alone, beside = stepper(site.machine, "beside the crew", site.repo), list[float](), list[float]()

    def sample(times: list[float]) -> None:
        end = time.monotonic() + HOOK_SECONDS
        while time.monotonic() < end:
            times.append(timed(step))

    for _ in range(HOOK_ROUNDS):
        sample(alone)
        working = threading.Barrier(5, timeout=120)

        def reply(request: Request, working: threading.Barrier = working) -> Call:
            if not request.turn:
                working.wait()
            time.sleep(REPLY_SECONDS)
            return bash(f"grep -rn total_{request.turn} shop; true")

        site.model.script = reply
        children = [site.spawn("Keep looking.")["agent_id"] for _ in range(4)]
        working.wait()
        sample(beside)
        for child in children:
            if not site.must("POST", f"/{child}/cancel")["cancelled_turn_ids"]:
                raise RuntimeError(f"{child} had stopped before the hooks were timed")
    return [
        ("tool event over the socket", spread(alone)),
        (f"  while four children each call a tool every {REPLY_SECONDS} s", spread(beside)),
        ("  ratio of the medians", against(ratio(beside, alone), most=1.1)),
    ]
