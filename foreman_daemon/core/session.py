"""All that is remembered about one session.

Each nested model is stored as JSON of its own, when it has changed, in the commit that records the event. So each is
bounded in size however long the session runs, every field has a default, and text in it has been through `excerpt`.
"""

from enum import StrEnum
from typing import Literal

from frozendict import frozendict
from pydantic import Field

from foreman_daemon.core.advice import AdviceMemory
from foreman_daemon.core.events import Author, SessionKey
from foreman_daemon.core.guard import GuardMemory
from foreman_daemon.core.instructions import Instructions
from foreman_daemon.core.ledger import Ledger
from foreman_daemon.core.loops import LoopMemory
from foreman_daemon.core.receipt import Receipt
from foreman_daemon.core.state import FrozenMap, State
from foreman_daemon.core.verdict import Finding

JOB_LIMIT = 32_000  # Characters of its prompts.


class UserJob(State):
    """What the user asked for. Steers and short follow-ups add to it; any other prompt replaces it."""

    number: int = 0
    text: str = ""  # Its prompts, oldest first. Empty when supervision began in mid-run.
    author: Author = Author.USER
    started_at: float = 0
    last_began: float = 0  # When the latest job began that had changed files before the latest prompt.
    root: str = ""  # The top of the tree at its first prompt.
    head: str | None = None  # The commit at its first prompt, if git said.
    baseline: str = ""  # The checkpoint of the tree at its first prompt.
    log_size: int = 0  # How long HEAD's reflog was then, in bytes.
    owns_all_commits: bool = False  # Whoever made those since `head`, as on a branch under review.
    superseded: bool = False  # The user has sent a prompt that was not seen.


class Phase(StrEnum):
    WORKING = "working"
    SENT_BACK = "sent-back"
    HALTED = "halted"
    DONE = "done"


StallKind = Literal["waiting", "error"]


class Stall(State):
    """Why a turn stands still. The turn keeps its own phase, and goes on from there."""

    kind: StallKind = "waiting"
    text: str = ""
    since: float = 0
    subagent: str = ""  # The one that asks, where the host says.
    call: str = ""  # The fingerprint of the call that needs a permission, where the host names it.
    reports_answer: bool = False
    busy: tuple[str, ...] = ()  # The subagents that have begun a call since.


class Turn(State):
    """One prompt's turn at the job, with its one continuation."""

    number: int = 0
    id: str | None = None
    turn: str = ""
    started_at: float = 0
    phase: Phase = Phase.WORKING
    stall: Stall | None = None
    continued: bool = False
    sent_back_for: str = ""  # How the objection begins, by which to know it if it comes in again as a prompt.
    # Hashes of what the agent has set to come in as a prompt, and whether its host lists each. They outlast the work.
    scheduled: FrozenMap[str, bool] = frozendict()
    offered: tuple[str, ...] = ()  # The names in the `Unresolved:` lines of its send-back.
    offered_at: int = 0  # The step of that send-back.
    halted_at: float = 0
    stopped_by: Finding | None = None  # A halt in mid-run. It holds until the user speaks.
    overruled: tuple[str, ...] = ()  # Fingerprints of calls that the user has allowed, each until it has run.
    receipt: Receipt | None = None


class Told(State):
    problems: tuple[str, ...] = ()  # Hashes of the faults in the set-up that the user has heard of.
    unread: tuple[str, ...] = ()  # The same of the files of instructions that were not read whole.


class Session(State):
    key: SessionKey
    row: int = 0  # Its id in the database.
    cwd: str
    root: str | None = None  # The top of the git repository around `cwd`.
    parent: SessionKey | None = None
    started_at: float = 0
    seen_at: float = 0
    ended: bool = False
    step: int = 0  # Tool calls so far.
    job: UserJob = Field(default_factory=UserJob)
    work: Turn = Field(default_factory=Turn)
    told: Told = Field(default_factory=Told)
    ledger: Ledger = Field(default_factory=Ledger)
    loops: LoopMemory = Field(default_factory=LoopMemory)
    guard: GuardMemory = Field(default_factory=GuardMemory)
    instructions: Instructions = Field(default_factory=Instructions)
    advice: AdviceMemory = Field(default_factory=AdviceMemory)
