"""What the user is told at a finish, whatever the final message said. Its text has been through `excerpt`."""

from typing import Literal

from pydantic import BaseModel

ClaimStatus = Literal["borne-out", "contradicted", "unknown"]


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
    open: bool = True  # Neither the prompt nor the message allows for it.


class Receipt(BaseModel):
    """What was and was not verified at a finish. Each entry of those two lists is one short sentence."""

    outcome: Literal["verified", "partial", "unverified", "disclosed", "gave-up", "question", "objected", "no-change"]
    verified: tuple[str, ...] = ()
    unverified: tuple[str, ...] = ()
    text: str = ""  # What the host shows the user. Empty after a job that changed and ran nothing.
    needs_attention: bool = False
    failing: tuple[str, ...] = ()  # Tests and other checks.
    files: tuple[ChangedFile, ...] = ()  # The first hundred.
    files_changed: int = 0
    commits: tuple[str, ...] = ()  # Each with its hash and subject, the latest first.
    push: str = ""  # What became of the job's last push.
    unpushed: int = 0  # Commits of the job that no remote has.
    claims: tuple[AuditedClaim, ...] = ()
    marks: tuple[ReceiptMark, ...] = ()
    not_read: tuple[str, ...] = ()  # Files that were not searched for marks, each with the reason.
