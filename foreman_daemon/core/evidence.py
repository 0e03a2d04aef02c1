"""What is known about code. A result is a fact about one version of it, whoever ran the check."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from frozendict import frozendict
from pydantic import Field

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.state import FrozenMap, State
from foreman_daemon.core.trials import CommandRun, Defect, ProofRun

Status = Literal["passed", "failed", "unknown"]
Difference = Mapping[str, tuple[str, str]]  # By path: the id of its content in one version, and in another.

EVERY_FILE = "."  # Stands for the whole tree, where git has put other code in its place.
UNSURE = "?"  # The id of a file that changed while its check ran.
NOT_TAKEN = "-"  # The id of a version that should have been taken, and was not.
NO_SESSION = -1  # The row of the job that stands in for a tree or a commit which is only looked up.


class CodeVersion(State):
    """A commit, and how a tree differs from it. It holds ids of content, and no content."""

    id: str = ""  # The same for the same code, committed or not, whatever the prose. Empty if no tree was looked at.
    heads: FrozenMap[str, str] = frozendict()  # By folder, for the tree and each repository in it. The tree's is "".
    files: FrozenMap[str, tuple[str, str]] = frozendict()  # The commit's id and the tree's. Empty for no such file.
    drafts: tuple[str, ...] = ()  # Those of them that are no agent's work.
    is_listed: bool = True  # Otherwise there were too many to keep, and only `id` can be compared.


class RunScope(State):
    """What a command asks to have checked. With nothing set, everything."""

    language: str = ""  # Empty when a task or a script hides the tool.
    folder: str = ""
    sent_from: str = ""  # The command's own folder, if an option such as `make -C` names another.
    task: str = ""  # A task for part of the suite, such as `test:unit`.
    targets: tuple[str, ...] = ()  # Files, folders, packages and dotted labels.
    filters: tuple[str, ...] = ()  # Patterns over names.
    excluded: tuple[str, ...] = ()

    @property
    def cwd(self) -> str:
        return self.sent_from or self.folder

    def moved(self, old_top: str, new_top: str) -> "RunScope":
        """The same, in another worktree."""
        folders = {"folder": self.folder, "sent_from": self.sent_from}
        moved = {name: new_top + path.removeprefix(old_top) for name, path in folders.items() if path}
        return self.model_copy(update=moved)


class Result(State):
    """One run of one check. Its text is redacted."""

    kind: CheckKind = CheckKind.TESTS
    status: Status = "unknown"
    tool: str = ""  # Of a check other than tests: `ruff`, `npm run build`.
    command: str = ""  # As it is shown.
    argv: tuple[str, ...] = ()  # The simple command, by which it is known as one of the project's checks.
    scope: RunScope = Field(default_factory=RunScope)
    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None
    deselected: int = 0
    shows_tests: bool = False  # Its output shows that at least one test passed.
    faults: tuple[Defect, ...] = ()  # The first few tests that fail, or complaints.
    names_all: bool = False  # It ran to its end, and each failure is among `faults`.
    passing: tuple[Defect, ...] = ()  # Of the tests that failed last, those that it lists as passing.
    points_at_edits: bool = False  # Its errors lead into a file that the job had changed.
    missing: tuple[str, ...] = ()  # Packages that the registry did not know.
    found_none: bool = False  # The labels that it was given name no test.
    mistyped: bool = False  # One of them names none.
    is_task: bool = False  # A task or a script of the project's, which may run any tool.
    in_build: bool = False  # It is a build, or what a build checks on its way, such as types.
    scratch: bool = False  # Of a throwaway script or copy, and not of the project.
    source: Literal["agent", "hook", "trial", "ci"] = "agent"
    trial: CommandRun | None = None
    commit: str = ""  # That CI was asked about.
    note: str = ""  # Why CI gave no result.
    proof: ProofRun | None = None  # It is no check, and only says how this code's tests did on older code.
    session: int = 0  # Its row. 0 for `foremand check`.
    step: int = 0
    at: float = 0
    root: str = ""  # The top of the tree.
    branch: str = ""
    edits: FrozenMap[str, str] = frozendict()  # The tokens of the session's edits. They stand in where no tree does.
    version: CodeVersion = Field(default_factory=CodeVersion)


@dataclass(frozen=True, slots=True)
class NewResult:
    """A result that has just been read, and has no version yet."""

    result: Result
    settled_at: float | None = (
        None  # Source files that changed later were not checked. None: no tree need be looked at.
    )
    unsure: tuple[str, ...] = ()  # Absolute paths that the rest of its call changed.


@dataclass(frozen=True, slots=True)
class Placed:
    """A result, and how the code that it met differs from the code in question."""

    result: Result
    differs: tuple[str, ...] = ()  # The files whose change could alter it, from the top of the job's changes.
    is_retouched: bool = False  # Prose, comments or formatting differ.
    met_old_code: bool = False  # It met none of the job's changes, other than to tests.
    is_of_start: bool = False  # It met the very code that the job began with.
    gone: tuple[str, ...] = ()  # Those of `differs` that are no longer there.
    is_certain: bool = True  # Both versions could be taken.

    @property
    def is_current(self) -> bool:
        """Formatting can mend what a linter complained of, and cannot mend a test."""
        result = self.result
        may_be_mended = self.is_retouched and result.status == "failed" and result.kind is not CheckKind.TESTS
        return not self.differs and not may_be_mended


@dataclass(frozen=True, slots=True)
class TreeEvidence:
    """What is known about one tree that a job has changed."""

    root: str
    prefix: str = ""  # Its folder from the top of the job's changes, with a slash.
    is_apart: bool = True  # The checks of a tree around it do not reach it, as they do a submodule.
    results: tuple[Placed, ...] = ()  # The oldest first.
    of_commit: tuple[Placed, ...] = ()  # The same, set against the job's commit, where that lacks some of its work.
    not_committed: tuple[str, ...] = ()  # That work.


@dataclass(frozen=True, slots=True)
class Suite:
    files: tuple[str, ...]  # Those that hold tests, from the top of the job's changes.
    exists: bool  # Some languages keep their tests among the code.
