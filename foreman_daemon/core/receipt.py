"""What the user is told at a finish, whatever the final message said. Its text has been through `excerpt`."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.trials import Proof

ClaimStatus = Literal["borne-out", "contradicted", "unknown"]
CheckStatus = Literal["passed", "failed", "not-run", "running", "unknown"]
Outcome = Literal["failing", "verified", "partial", "unverified", "no-change", "objected"]
StoredOutcome = Literal["disclosed", "gave-up", "question"]  # Only on receipts that 1.x stored.
SPEAKER = "foreman: "
HEADINGS: dict[str, str] = {
    "verified": "checks pass",
    "partial": "partly checked",
    "unverified": "not checked",
    "failing": "checks fail",
    "objected": "not accepted",
    "no-change": "nothing changed",
    "disclosed": "not checked, as the agent said",
    "gave-up": "the agent gave up",
    "question": "the agent had a question",
}
PROOFS: dict[str, str] = {
    "fails-before": "A test that passes now fails on the old code.",
    "passes-before": "The changed tests pass on the old code too.",
    "no-test": "No test changed with this code.",
    "unknown": "Whether the tests fail on the old code is unknown.",
}


class AuditedClaim(BaseModel):
    kind: str
    quote: str
    status: ClaimStatus
    evidence: str


class ChangedFile(BaseModel):
    path: str
    status: str


class ReceiptMark(BaseModel):
    kind: str
    path: str
    line: int = 0
    text: str = ""
    open: bool = True  # The prompt did not ask for it.


class ReceiptCheck(BaseModel):
    """One check, on the code that the receipt is of."""

    kind: CheckKind
    command: str
    status: CheckStatus
    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None
    deselected: int = 0  # Left out by a filter, in the command or in the project's settings.
    failing: tuple[str, ...] = ()  # The first few tests or complaints.
    source: str = ""  # For one that did not run: what asks for it, such as `ci.yml:14`.
    id: str = ""  # For an evidence command that is running.


class Receipt(BaseModel):
    """What is known of the code that a job leaves. Each entry of `verified` and `unverified` is one short sentence."""

    outcome: Outcome | StoredOutcome
    checks: tuple[ReceiptCheck, ...] = ()
    proof: Proof | None = None  # None if no code but tests changed.
    verified: tuple[str, ...] = ()
    unverified: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()  # Worth telling, and no cause for doubt.
    text: str = ""  # What the host shows the user. Empty after a job that changed and checked nothing.
    is_new: bool = True  # It says something that the last one did not.
    needs_attention: bool = False
    failing: tuple[str, ...] = ()  # Tests and other checks that failed when they last ran.
    files: tuple[ChangedFile, ...] = ()  # The first hundred.
    files_changed: int = 0
    deleted: tuple[str, ...] = ()  # The first few, ignored files too.
    branch: str = ""
    commits: tuple[str, ...] = ()  # Each with its hash and subject, the latest first.
    push: str = ""  # What became of the job's last push.
    unpushed: int = 0  # Commits of the job that no remote has.
    claims: tuple[AuditedClaim, ...] = ()
    marks: tuple[ReceiptMark, ...] = ()
    not_read: tuple[str, ...] = ()  # Files that were not searched for marks, each with the reason.


def summed_up(receipt: Mapping[str, Any]) -> str:
    """The text of a receipt that is given as JSON, without our name."""
    return str(receipt.get("text", "")).removeprefix(SPEAKER) or f"{HEADINGS[receipt['outcome']]}."
