"""Tells waiting for something from going in circles."""

import re

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Call, Other
from foreman_daemon.core.script import Command

SLOW_SECONDS = 60
SCRIPT_READ = 2000
_IN_A_SCRIPT = re.compile(r"\btools\.(\w+)\(")
_WAITS = {"sleep", "wait", "watch", "inotifywait"}
_WATCHES = {
    "ps", "pgrep", "jobs", "tail", "curl", "wget", "nc", "ss", "netstat", "lsof", "ping", "squeue", "qstat",
    "nvidia-smi", "journalctl", "pg_isready", "tmux", "screen",
}  # fmt: skip
_SERVICES = {"gh", "glab", "kubectl", "docker", "podman", "systemctl", "aws", "gcloud", "az", "helm", "vercel", "fly"}
_ASKS = re.compile(r"(?:status|view|checks|get|ps|logs?|inspect|list|describe|show|is-active|watch|wait)\b")
_POLLING_TOOL = re.compile(r"output|status|poll|check|stdin|monitor|snapshot|screenshot", re.IGNORECASE)
# Each of these moves on through a page or a program, though the answer is the same.
_STEP = re.compile(r"(?i)(?<![a-z])(?:scroll|swipe|press|key|keyevent|click|tap|next|step|back|forward|zoom)(?![a-z])")
_DRIVERS = {"agent-browser", "playwright-cli", "xdotool", "adb"}
_WAITING_TOOL = re.compile(r"wait|sleep", re.IGNORECASE)


def pace_of(view: View, call: Call, failed: bool, seconds_since_same: float) -> str:
    """`wait` for a call with a pause in it, `poll` for a look at something that runs or a step in it, else nothing."""
    commands = view.script.commands if view.script else ()
    unknown_tool = call.tool if isinstance(call.operation, Other) and not failed else ""
    if unknown_tool:  # A tool that runs a script does what the tools in the script do.
        unknown_tool = " ".join([unknown_tool, *_IN_A_SCRIPT.findall(str(call.arguments)[:SCRIPT_READ])])
    if any(command.program in _WAITS for command in commands) or _WAITING_TOOL.search(unknown_tool):
        return "wait"
    if seconds_since_same >= SLOW_SECONDS and not failed:
        return "wait"
    said: list[str] = [word for command in commands if command.program in _DRIVERS for word in command.argv[1:4]]
    said += [unknown_tool, str(call.arguments.get("action"))[:40]] if unknown_tool else []
    if not failed and any(map(_STEP.search, said)):
        return "poll"
    # In `make | tail`, it is make that is repeated.
    heads = [command for n, command in enumerate(commands) if n == 0 or not commands[n - 1].piped]
    return "poll" if not failed and (any(map(_watches, heads)) or _POLLING_TOOL.search(unknown_tool)) else ""


def _watches(command: Command) -> bool:
    return command.program in _WATCHES or (command.program in _SERVICES and any(map(_ASKS.match, command.argv[1:4])))
