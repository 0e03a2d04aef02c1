"""The time of one hook: ours beside bare Python and the peers, on the same events."""

import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from bench import peers
from bench.scale import resident_megabytes, stepper
from bench.timing import Figures, against, interleaved, ratio, spread, timed
from bench.workload import PROMPT, commands
from foreman_daemon.hosts.wiring.base import shim_command
from tests.support.decisions import Decisions
from tests.support.machine import BIN, Machine

ROUNDS = 100


def _hook(machine: Machine, argv: Sequence[str | Path], repo: Path, session: str = "bench") -> Callable[..., None]:
    """Each call runs `argv` on the next shell command, as the PreToolUse that all of the peers read."""
    upcoming = enumerate(commands())

    def call(**event: str) -> None:
        number, command = next(upcoming)
        tool = {"tool_name": "Bash", "tool_use_id": f"call-{number}", "tool_input": {"command": command}}
        body = {"session_id": session, "cwd": str(repo), **(event or {"hook_event_name": "PreToolUse", **tool})}
        done = subprocess.run(argv, input=json.dumps(body).encode(), capture_output=True, env=machine.env, cwd=repo)
        if done.returncode or b'"deny"' in done.stdout or b'"block"' in done.stdout:
            raise RuntimeError(f"{argv[0]} refused ordinary work: {done.stdout!r} {done.stderr!r}")

    return call


def measure() -> Figures:
    with Decisions() as mock, Machine() as ours, Machine(mock.variables) as theirs:
        repo = ours.repo()
        words = ["hook", "--client", "codex"]
        shim = [*shim_command(), *words]
        hooks = {
            "python -c pass": _hook(ours, [sys.executable, "-c", "pass"], repo),
            "foreman-daemon": _hook(ours, shim, repo),
            "  as `foreman`, through sh": _hook(ours, [BIN / "foreman", *words], repo, "direct"),
            "nah 0.11.0": _hook(theirs, [peers.nah(), "_claude-hook"], repo),
            "cc-safety-net 2.4.5": _hook(theirs, [peers.cc_safety_net(), "hook", "--coding-cli"], repo),
            "foreman-core 0.5.1": _hook(theirs, [peers.foreman_core(), *words], repo),
        }
        for name in ("foreman-daemon", "foreman-core 0.5.1"):
            hooks[name](hook_event_name="UserPromptSubmit", prompt=PROMPT)
        step, socket = stepper(ours, "socket", repo), list[float]()
        times = interleaved({**hooks, "socket": lambda: socket.extend(timed(step) for _ in range(24))}, ROUNDS)
        if len(mock.requests) < ROUNDS:
            raise RuntimeError("foreman-core did not ask its model")
        memory = resident_megabytes(ours)
    python, shimmed, direct, nah, net, core = (times[name] for name in hooks)
    return [
        *((name, spread(times[name])) for name in hooks),
        ("an installed hook against bare Python", against(ratio(shimmed, python), most=1.4)),
        ("  as `foreman`, through sh", against(ratio(direct, python), most=1.4)),
        ("faster than foreman-core", against(ratio(core, shimmed), least=30)),
        ("faster than nah", against(ratio(nah, shimmed), least=3)),
        ("faster than cc-safety-net", against(ratio(net, shimmed), least=3)),
        ("tool event over the socket, committed", spread(socket)),
        ("  faster than foreman-core", against(ratio(core, socket), least=200)),
        ("memory of the daemon", against(memory, most=130, unit=" MB")),
    ]
