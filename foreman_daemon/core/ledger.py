"""What a session's calls were seen to do. The results of its checks are not here: they belong to the code."""

from typing import NamedTuple

from frozendict import frozendict
from pydantic import Field

from foreman_daemon.core.actions import ActionsSeen
from foreman_daemon.core.evidence import EVERY_FILE, Result, Status
from foreman_daemon.core.state import FrozenMap, State
from foreman_daemon.core.text import digest, listing
from foreman_daemon.core.trials import Defect


class FailedTest(State):
    """A test that failed. With no name and no file, the failures of a run that did not name them all."""

    file: str = ""
    name: str = ""
    step: int = 0  # Of the latest run in which it failed.
    first_at: float = 0

    @property
    def label(self) -> str:
        return "::".join(filter(None, [self.file, self.name]))

    @property
    def key(self) -> str:
        return digest(self.file.rpartition("/")[2], self.name)[:8]


class SeenEdit(NamedTuple):
    """What the calls have done to one file. Where there is no tree to look at, a token stands in for its content."""

    token: str = ""
    committed: str = ""  # The token at the last commit.
    at_start: str = ""  # The token when the job began.
    step: int = 0
    began: float = 0  # Of the call.
    at: float = 0


class TreeStart(NamedTuple):
    """Another working tree, as it was when the job first reached into it."""

    root: str
    baseline: str
    head: str | None
    log_size: int = 0


class LastRun(NamedTuple):
    status: Status
    failing: tuple[Defect, ...]
    at: float


class TriedCommand(NamedTuple):
    """A program that a call ran. With no words, something that we could not read."""

    argv: tuple[str, ...]
    folder: str  # Empty if it is unknown.
    at: float
    went_well: bool = True


class UnfinishedRun(State):
    """A run whose result is still to come: it goes on in the background, or its output went to a file."""

    result: Result
    owns_status: bool = False  # The call's exit status will be the runner's.
    log: str = ""


class Ledger(State):
    edits: FrozenMap[str, SeenEdit] = frozendict()  # By absolute path, the latest last.
    shelved: FrozenMap[str, str] | None = None  # The tokens of the agent's code, while old code stands in its place.
    retouched_at: float = 0  # When a call last changed only prose, comments or formatting.
    small_edits: int = 0  # The lines changed since the last run of tests. Negative if that is not known.
    edited: bool = False  # This job changed something other than tests and throwaway scripts.
    trees: tuple[TreeStart, ...] = ()
    written: FrozenMap[str, tuple[str, ...]] = frozendict()  # Scripts that it wrote, with the files that each edits.
    call_at: float = 0  # When the latest call began.
    begun: FrozenMap[str, float] = frozendict()  # When each of the last few calls under way began.
    begun_in: FrozenMap[str, str] = frozendict()  # Where, for those that change the folder.
    unfinished: FrozenMap[str, UnfinishedRun] = frozendict()  # By the id of the call.
    last_run: LastRun | None = None
    tried: tuple[TriedCommand, ...] = ()  # The last few, the latest last.
    reminded: tuple[str, ...] = ()  # The required checks that this turn has been told to run.
    maybe_tested_at: float = 0  # When a call last ran that may have been the tests, and could not be read.
    blind_at: float = 0  # When the last call ran that a pause kept from us.
    shown: tuple[str, ...] = ()  # The keys of the failures that the last receipt showed.
    told: tuple[str, ...] = ()  # Those of them that the user has had before this finish.
    reported_at: float = 0  # When a finish was last let through.
    last_receipt: str = ""  # A hash of what it showed.
    deeds: ActionsSeen = Field(default_factory=ActionsSeen)

    def edited_files(self) -> list[str]:
        return [path for path in self.edits if path != EVERY_FILE]

    def state(self) -> str:
        """A few words on the last run of tests, such as `2 failing: test_add, test_sub`."""
        if (run := self.last_run) is None:
            return "no run"
        if run.status == "failed":
            names = [test.name or test.file for test in run.failing]
            return f"{len(names)} failing: {listing(names, 3)}" if names else "failing"
        if any(edit.at > run.at for edit in self.edits.values()):
            return "changed since the last run"
        return "passing" if run.status == "passed" else "unknown"
