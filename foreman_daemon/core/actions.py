"""What a session's calls were seen to do, apart from running tests."""

from typing import Literal

from frozendict import frozendict

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.state import FrozenMap, State


class Attempt(State):
    command: str = ""
    step: int = 0
    at: float = 0
    outcome: Literal["passed", "failed", "empty", "unknown"] = (
        "unknown"  # Empty: there was nothing to commit, or no run of CI.
    )


class ActionsSeen(State):
    named: str = ""  # A short hash of the name of each file that a call may have changed, latest last.
    ran_at: float = 0  # When a call last ran a program.
    unseen_at: float = 0  # When one last ran that may have done anything: a script, a task, an unknown tool.
    maybe_checked: FrozenMap[CheckKind, float] = frozendict()  # When one last ran that may have included this check.
    commit: Attempt | None = None
    committed_at: float = 0
    hooks_passed_at: float = 0  # When a commit or a push last went through without skipping its hooks.
    push: Attempt | None = None
    pushed_at: float = 0
    ci: Attempt | None = None  # What the agent has seen of CI, since it last did something that may have changed that.
