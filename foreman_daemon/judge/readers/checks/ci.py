"""What a look at CI shows, through `gh` or `glab`."""

import re
from typing import Literal

from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers.checks.lines import plain

CiState = Literal["failed", "passed", "empty", "unknown"]

TEXT_READ = 50_000
_LOOKS = re.compile(
    r"gh (?:run (?:list|view|watch)|pr (?:checks|view|status))\b|glab (?:ci|pipeline) (?:status|list|get)"
)
_HISTORIES = ("list",)  # The latest run comes first, and the others are of older commits.
_STATE = r'(?i)"(?:conclusion|bucket|state)": ?"(?:{0})"|\t(?:{0})\t|completed with .(?:{0}).|^Pipeline state: (?:{0})'
# The first that the output shows decides.
_SIGNS: dict[CiState, str] = {
    "empty": r'(?i)^no (?:required )?checks reported|^no runs found|"statusCheckRollup": ?\[\]',
    "failed": _STATE.format("fail|failed|failure|timed_out") + r"|^X |^Some checks were not successful",
    "unknown": _STATE.format("pending|queued|in_progress|running") + r"|^(?:\* |in_progress\t|queued\t)",
    "passed": _STATE.format("pass|success") + r"|^✓ |^All checks were successful",
}


def looks_at_ci(command: Command) -> bool:
    return bool(_LOOKS.match(" ".join(command.argv[:3])))


def state_of_ci(command: Command, output: str) -> CiState:
    """A log shows one job's past, and a filter may have hidden what matters."""
    if any(word.startswith(("--log", "--job", "--status")) for word in command.argv):
        return "unknown"
    text = plain(output[-TEXT_READ:]).strip()
    if command.argv[2] in _HISTORIES:
        text = re.split(r"\n|\},", text)[0]
    return next((state for state, sign in _SIGNS.items() if re.search(sign, text, re.MULTILINE)), "unknown")


def may_change_ci(command: Command) -> bool:
    """It may start a run, or look at one in a way that is not read."""
    return command.program in ("curl", "glab") or bool(
        re.match(r"gh (?:api|workflow|run)\b", " ".join(command.argv[:2]))
    )
