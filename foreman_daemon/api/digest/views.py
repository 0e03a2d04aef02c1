"""A digest as `foremand digest --json` and its route give it. Times are seconds since the epoch."""

from typing import Literal

from pydantic import BaseModel, Field

ConcernKind = Literal["failing", "ci", "halted", "mark", "stash", "objection", "unpushed"]  # The most urgent first.


class Concern(BaseModel):
    """Something that a job left behind, and that still stands."""

    kind: ConcernKind
    text: str
    repository: str
    branch: str = Field(description="That of the job. Empty if it is not known.")
    client: str
    session_id: str
    job: str
    decision_id: str = Field(description="For `foremand explain`.")
    at: float
    earlier: bool = Field(description="Its session has gone on to another job.")


class DigestJob(BaseModel):
    client: str
    session_id: str
    subagent: bool
    job: str = Field(description="Its first prompt, shortened. Empty when supervision began in mid-run.")
    outcome: str = Field(description="That of its receipt, or `halted`, `sent-back`, `working` or `unfinished`.")
    started_at: float
    ended_at: float
    seconds: float = Field(description="The time that the agent worked, without its waits for the next prompt.")
    files: list[str] = Field(description="The first hundred.")
    files_changed: int | None = Field(description="Null without a receipt, and for one that 1.0.0 stored.")
    commits: list[str] = Field(description="Each with its hash and subject, the latest first.")
    decision_id: str = Field(description="Of its last finish, or else of its latest prompt or objection.")


class DigestRepository(BaseModel):
    path: str = Field(description="The top of a git repository, or a folder outside git.")
    jobs: list[DigestJob] = Field(description="The earliest first.")


class RuleCount(BaseModel):
    rule: str
    kind: Literal["finish", "prompt", "call"]
    action: str
    withheld: bool = Field(description="Observe mode kept the action back.")
    count: int


class Digest(BaseModel):
    since: float
    attention: list[Concern] = Field(description="The most urgent first.")
    repositories: list[DigestRepository] = Field(description="Those that need attention first, then the latest.")
    rules: list[RuleCount] = Field(description="The most frequent first.")
