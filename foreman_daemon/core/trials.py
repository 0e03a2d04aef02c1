"""The runs of evidence commands."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

Proof = Literal["fails-before", "passes-before", "no-test", "unknown"]


class Defect(NamedTuple):
    """A test that fails, or a complaint of a linter or a compiler. Either part may be empty."""

    file: str
    name: str
    is_test: bool = True

    @property
    def label(self) -> str:
        return ("::" if self.is_test else ": ").join(filter(None, [self.file, self.name]))


class TrialTests(BaseModel):
    """The tests in a command's output."""

    language: str = ""
    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None
    deselected: int = 0
    shows_tests: bool = False  # At least one was seen to pass.
    names_all: bool = False  # The run went to its end, and each failure is among the faults that are listed.


class Touched(BaseModel):
    """The first few of the user's files that changed in the real tree while a command ran."""

    changed: tuple[str, ...] = ()
    deleted: tuple[str, ...] = ()
    is_harm: bool = True  # Otherwise only ignored files were rewritten, as a test's own database is.
    checkpoint: str = ""  # From before it.


class ProofRun(BaseModel):
    """One run of the job's tests on the old code."""

    found: Proof
    basis: str  # Stands for that code.
    files: tuple[str, ...]  # A digest of the path of each file of tests.


class CommandRun(BaseModel):
    """The last run of an evidence command at one finish, and what its other runs showed."""

    id: str
    argv: list[str]
    required: bool = False
    status: Literal["completed", "timed_out", "launch_failed"]
    exit_code: int | None = None
    stdout: str = ""
    stderr: str = ""
    folder: str = ""
    tests: TrialTests | None = None
    excuse: Literal["", "flaky", "older", "unknown"] = ""  # Why a failure is not held against the job.
    broken: tuple[Defect, ...] = ()  # The first few that are held against it.
    broken_count: int = 0
    older: tuple[Defect, ...] = ()  # The first few that are there without the job's changes too.
    flaky: tuple[Defect, ...] = ()  # The first few that failed in only one of two runs.
    errors: tuple[str, ...] = ()  # For the first few tests that fail, a digest of the name and the error.
    retried: bool = False
    compared: bool = False  # What is `broken` is known not to fail without the job's changes.
    note: str = ""  # Why the result or the baseline is unknown.
    proof: ProofRun | None = None
    touched: Touched | None = None
    root: str = ""  # The top of the tree that it ran in.
    reused: Literal["", "agent", "trial"] = ""  # Who had already run it on the same code.

    @property
    def is_held_against_the_job(self) -> bool:
        return self.required and self.exit_code != 0 and not self.excuse

    @property
    def did_harm(self) -> bool:
        return bool(self.touched and self.touched.is_harm)
