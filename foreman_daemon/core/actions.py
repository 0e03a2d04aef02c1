"""What a session's calls were seen to do, apart from running tests."""

from typing import Literal

from frozendict import frozendict

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.state import FrozenMap, State


class Attempt(State):
    command: str = ""
    step: int = 0
    at: float = 0
    outcome: Literal["passed", "failed", "unknown"] = "unknown"


class ActionsSeen(State):
    named: str = ""  # A short hash of the name of each file that a call may have changed, latest last.
    ran_at: float = 0  # When a call last ran a program.
    unseen_at: float = 0  # When one last ran that may have done anything: a script, a task, an unknown tool.
    maybe_checked: FrozenMap[CheckKind, float] = frozendict()  # When one last ran that may have included this check.
    commit: Attempt | None = None
    committed_at: float = 0
    push: Attempt | None = None
    pushed_at: float = 0
