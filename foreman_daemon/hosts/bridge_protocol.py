"""What a bridge sends and gets back: the envelope and the answer. A bridge is our code inside a host's process."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict

from foreman_daemon.core.events import (
    Envelope,
    Event,
    Json,
    SessionKey,
)
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.hosts.lineage import parent_of
from foreman_daemon.hosts.wire import Identity, working_directory


class PiEnvelope(BaseModel):
    model_config = ConfigDict(extra="forbid")

    session_id: Identity
    cwd: str
    work_id: Identity | None = None
    event_id: Identity | None = None
    continuation_active: bool | None = False

    def around(self, client: str, event: Event, variables: Mapping[str, str]) -> Envelope:
        key, cwd = SessionKey(client, self.session_id), working_directory(self.cwd)
        return Envelope(key, cwd, event, self.work_id, self.event_id, parent=parent_of(variables))


class PiAnswer(BaseModel):
    """`{}` when there is nothing to say."""

    action: Literal["inject_context", "block", "halt"] | None = None
    reason: str | None = None
    rule: str | None = None
    decision_id: str | None = None
    system_message: str | None = None
    overrulable: bool | None = None


def pi_answer(verdict: Verdict) -> Json:
    if verdict.action is Action.ALLOW and not verdict.notice:
        return {}
    halted = verdict.for_user if verdict.action is Action.HALT else ""
    answer = {
        "action": Action.STEER if verdict.action is Action.ALLOW else verdict.action,
        "reason": verdict.reason or verdict.notice,
        "rule": verdict.rule,
        "decision_id": verdict.decision_id,
        "system_message": f"{halted}\n{verdict.notice}".strip(),
        "overrulable": verdict.overrulable,
    }
    return {name: value for name, value in answer.items() if value}
