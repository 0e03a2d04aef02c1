"""A check that reports after the answer has gone out: CI after a push, or a trial in the background."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.evidence import CodeVersion, Result
from foreman_daemon.core.text import listing

WatchStatus = Literal["running", "passed", "failed", "unknown"]
WATCH_SECONDS = 3 * 3600


class Watch(BaseModel):
    """Its text is redacted, and it holds no environment."""

    id: str
    check: str = ""  # The id of an evidence command. Empty for CI.
    kind: CheckKind = CheckKind.CI
    command: str = ""  # As it is shown.
    status: WatchStatus = "running"
    failing: tuple[str, ...] = ()  # Jobs, tests or complaints.
    note: str = ""  # Why it is unknown, or how a trial failed.
    is_live: bool = True
    is_news: bool = False  # It has failed, and no agent has been told.
    started_at: float
    until: float
    failed_at: float = 0  # When it first did.

    repository: str
    root: str
    branch: str
    version: CodeVersion
    commit: str = ""
    on_github: tuple[str, ...] = ()  # Each HOST/OWNER/NAME to ask.
    settings_file: str = ""

    session: SessionKey
    has_left: bool = False  # That session has ended, so the next in its tree is told.
    job: str = ""
    decision_id: str = ""

    @property
    def subject(self) -> str:
        return f"The check {self.check}" if self.check else "CI"

    @property
    def text(self) -> str:
        """One or two sentences on where it stands."""
        where = "" if self.check else f" on {self.commit[:7]} ({self.branch})"
        if self.status == "unknown":
            return f"{self.subject} gave no result{where}: {self.note.removesuffix('.')}."
        if self.status == "failed" and not self.check:
            return ci_failure(self.commit, self.branch, self.failing)
        said = "is running" if self.status == "running" else self.status
        return self.note if self.status == "failed" else f"{self.subject} {said}{where}. {self.note}".strip()

    def is_running(self, now: float) -> bool:
        """A daemon that was killed has left its watches live."""
        return self.is_live and self.status == "running" and now < self.until

    def is_overtaken_by(self, other: "Watch") -> bool:
        """The same check has passed on later code of its branch."""
        is_same = (other.repository, other.branch, other.check) == (self.repository, self.branch, self.check)
        return is_same and other.status == "passed" and other.started_at > self.started_at


class LateChecks(NamedTuple):
    """Those that bear on the code that a receipt is of."""

    running: tuple[Watch, ...] = ()
    ci: tuple[Result, ...] = ()


def ci_failure(commit: str, branch: str, jobs: tuple[str, ...]) -> str:
    return f"CI failed on {commit[:7]} ({branch})" + (f": {listing(jobs)}." if jobs else ".")
