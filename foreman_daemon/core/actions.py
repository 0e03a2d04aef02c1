"""What a session's calls were seen to do, apart from running tests."""

from typing import Literal, NamedTuple

from frozendict import frozendict

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.state import FrozenMap, State


class Attempt(State):
    command: str = ""
    step: int = 0
    at: float = 0
    outcome: Literal["passed", "failed", "unknown"] = "unknown"


class KeptComplaint(NamedTuple):
    file: str
    code: str
    message: str


class CheckResult(Attempt):
    """The latest run of one linter, type checker, build, coverage gate, deployment or installation."""

    kind: CheckKind
    tool: str
    targets: tuple[str, ...] = ()
    language: str = ""  # Empty for a task, which may run any tool.
    failed_at: float = 0  # When it first failed in this job. It may have passed since.
    passed_before: bool = False  # It passed in this job before it failed.
    count: int = 0  # Of complaints at its latest failure.
    complaints: tuple[KeptComplaint, ...] = ()  # The first few of those, files that the job changed first.
    missing: tuple[str, ...] = ()  # Packages that the registry did not know.
    in_build: bool = False  # It is a build, or what a build checks on its way, such as types.
    in_trial: bool = False  # The supervisor ran it.


class ActionsSeen(State):
    named: str = ""  # A short hash of the name of each file that a call may have changed, latest last.
    ran_at: float = 0  # When a call last ran a program.
    unseen_at: float = 0  # When one last ran that may have done anything: a script, a task, an unknown tool.
    maybe_checked: FrozenMap[CheckKind, float] = frozendict()  # When one last ran that may have included this check.
    commit: Attempt | None = None
    committed_at: float = 0
    push: Attempt | None = None
    pushed_at: float = 0
