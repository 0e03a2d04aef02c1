"""One look at CI, and the user's own command for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.core.text import excerpt, sendable
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.core.watches import WatchStatus
from foreman_daemon.workspace.evidence import run_evidence

TIMEOUT_SECONDS = 60
MOST_NAMED = 20
NAME_LIMIT = 100
_BY_EXIT_STATUS: dict[int | None, WatchStatus] = {0: "passed", 1: "failed", 8: "running"}


@dataclass(frozen=True, slots=True)
class CiAnswer:
    status: WatchStatus
    failing: tuple[str, ...] = ()
    note: str = ""  # Why it is unknown.
    checks: frozenset[str] | None = None  # Those that GitHub lists so far.
    is_fault: bool = False  # CI could not be asked.
    problem: str = ""  # A fault that only the user can mend, with its fix.
    not_before: float = 0  # A rate limit holds until then.


async def ask_command(words: tuple[str, ...], commit: str, folder: str, variables: Mapping[str, str]) -> CiAnswer:
    run, _ = await run_briefly((*words, commit), folder, variables)
    if status := _BY_EXIT_STATUS.get(run.exit_code):
        return CiAnswer(status, names_of(run.stdout.splitlines()) if status == "failed" else ())
    problem = f"CI is not watched: {run.stderr}. Mend `ci.command`." if run.status == "launch_failed" else ""
    return CiAnswer("unknown", note=fault_of(run, "its command"), is_fault=True, problem=problem)


async def run_briefly(words: tuple[str, ...], folder: str, variables: Mapping[str, str]) -> tuple[CommandRun, str]:
    command = EvidenceCommand(id="ci", command=words, timeout_seconds=TIMEOUT_SECONDS)
    return await run_evidence(command, folder, variables)


def fault_of(run: CommandRun, subject: str) -> str:
    endings = {"timed_out": f"took over {TIMEOUT_SECONDS} s", "launch_failed": "could not be started"}
    ending = endings.get(run.status, f"ended with status {run.exit_code}")
    return ": ".join(filter(None, [f"{subject} {ending}", _line(run.stderr, 200)]))


def names_of(jobs: Iterable[str]) -> tuple[str, ...]:
    """Anyone who can report to CI chooses them."""
    return tuple(dict.fromkeys(filter(None, (_line(job, NAME_LIMIT) for job in jobs))))[:MOST_NAMED]


def _line(text: str, limit: int) -> str:
    return sendable(" ".join(excerpt(text.lstrip("\ufeff"), limit).split()))
