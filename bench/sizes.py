"""Large repositories and large events."""

import itertools
import json
from collections.abc import Callable
from functools import partial

from bench.scale import stepper
from bench.timing import Figures, against, interleaved, ratio, spread, timed
from bench.workload import envelope, finish, prompt, silent
from tests.support.machine import PROJECT, Machine, put

# Each makes a command, or the output of a test run, of about n bytes.
COMMANDS: dict[str, Callable[[int], str]] = {
    "many commands": lambda n: "echo a b c && ls -l d; " * (n // 23),
    "one here-document": lambda n: "cat > notes.txt <<'END'\n" + "rm -rf ~ is only text\n" * (n // 22) + "END",
    "many here-documents": lambda n: "a <<E\nx\nE\n" * (n // 10),
    "many words": lambda n: "echo " + "word " * (n // 5),
    "deep nesting": lambda n: "echo " + "$(" * (n // 3) + ")" * (n // 3),
    "open quotes": lambda n: "echo \"$(a '" * (n // 11),
}
OUTPUTS: dict[str, Callable[[int], str]] = {
    "failures": lambda n: "".join(f"FAILED tests/t.py::test_{i} - no\n" for i in range(n // 36)) + "9 failed in 1s\n",
    "one line": lambda n: "=" * n,
    "colour codes": lambda n: "\x1b[31mtests/t.py F\x1b[0m\n" * (n // 22),
    "secrets": lambda n: "PASSWORD=abc123 token=a( curl -u a " * (n // 35),
    "near-secrets": lambda n: "password token= https://a:b -----BEGIN " * (n // 39),
}


def measure() -> Figures:
    return [*_large_repository(), *_large_events()]


def _large_repository() -> Figures:
    with Machine() as machine:
        small = machine.repo()
        large = machine.repo(PROJECT | {f"lib/m{n // 100}/f{n}.py": f"n = {n}\n" for n in range(50_000)})
        calls = interleaved({"small": stepper(machine, "small", small), "large": stepper(machine, "large", large)}, 600)
        api, times = machine.api(), {name: list[float]() for name in ("git status", "prompt", "finish")}
        for n in range(15):
            put(large, {f"lib/m0/f{i}.py": f"mine = {n}\n" for i in range(3)})
            times["git status"].append(timed(partial(machine.git, large, "status")))
            times["prompt"].append(timed(lambda n=n: silent(api.hook(prompt(f"job-{n}", large)))))
            put(large, {f"lib/m1/f{100 + i}.py": f"theirs = {n}\n" for i in range(3)})
            times["finish"].append(timed(lambda n=n: silent(api.hook(finish(f"job-{n}", large)))))
    status = times.pop("git status")
    return [
        ("a tool event in 50,000 files against 5", f"{ratio(calls['large'], calls['small']):.2f}x"),
        ("git status there", spread(status)),
        *((f"  a {name} against it", against(ratio(each, status), most=3)) for name, each in times.items()),
    ]


def _large_events() -> Figures:
    """Four times the input should take four times as long."""
    figures, numbers = [], itertools.count()
    with Machine() as machine:
        api, repo = machine.api(), machine.repo()

        def best(command: str, output: str) -> float:
            """Of three tries at the call and its result."""
            times = []
            for session in (f"large-{next(numbers)}" for _ in range(3)):
                silent(api.hook(prompt(session, repo)))
                call = {"toolName": "bash", "input": {"command": f"# {session}\n{command}"}}
                events = [{"type": "tool_call", **call}, {"type": "tool_result", **call, "content": output}]
                bodies = [json.dumps(envelope(session, repo, event)).encode() for event in events]
                times.append(sum(timed(partial(api.hook, body)) for body in bodies))
            return min(times)

        for name, make in COMMANDS.items():
            quarter, whole = (best(make(size), "") for size in (250_000, 1_000_000))
            figures.append((f"1 MB command, {name}", f"{whole:.0f} ms; {whole / quarter:.1f}x a quarter of it"))
        for name, make in OUTPUTS.items():
            quarter, whole = (best("pytest", make(size)) for size in (2_500_000, 10_000_000))
            figures.append((f"10 MB output, {name}", f"{whole:.0f} ms; {whole / quarter:.1f}x a quarter of it"))
    return figures
