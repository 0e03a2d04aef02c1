"""The detail of one decision: enough to explain it after the working tree has changed.

It is stored as JSON, so every field has a default. Text in it has been through `excerpt`.
"""

from typing import Literal

from pydantic import BaseModel, JsonValue

from foreman_daemon.core.receipt import Receipt
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.core.verdict import Finding


class RunSummary(BaseModel):
    """A test run, as it was read."""

    command: str
    runner: str = ""
    outcome: Literal["passed", "failed", "unknown"]
    passed: int | None = None
    failed: int | None = None
    failing: list[str] = []


class Question(BaseModel):
    name: str
    text: str
    threshold: float | None = None
    score: float | None = None


class Consultation(BaseModel):
    """One request to a decision model."""

    purpose: str
    provider: str
    model: str
    questions: list[Question] = []
    evidence: JsonValue = None
    request_bytes: int = 0
    tokens: int = 0
    error: str = ""


class Detail(BaseModel):
    findings: list[Finding] = []
    notes: list[str] = []  # Why we stayed silent, what could not be read, a rule that crashed.
    job: int = 0  # Its number in the session. 1.0.0 stored none.
    folder: str = ""  # The top of the repository, or else the working folder. Not kept for a silent call or result.
    withheld: str = ""  # The action that observe mode kept back.
    call: str = ""  # The fingerprint of a refused call, for `foremand allow`.
    exit_code: int | None = None
    output: str = ""
    run: RunSummary | None = None
    readings: dict[str, JsonValue] = {}  # How the `prompt` and the final `message` were read.
    checkpoint: str = ""
    receipt: Receipt | None = None
    diff: str = ""  # At a finish: the job's own changes, cut to a limit.
    commands: list[CommandRun] = []
    consultations: list[Consultation] = []
    elapsed_ms: float = 0
    version: str = ""
