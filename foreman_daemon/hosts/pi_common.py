"""What Pi and Pi Durable share: the envelope, the tools and the answer."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from foreman_daemon.core.events import (
    Call,
    Edit,
    Envelope,
    Event,
    FileChange,
    Json,
    Look,
    Operation,
    Other,
    SessionKey,
    Shell,
)
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.hosts.lineage import parent_of
from foreman_daemon.hosts.wire import Identity, working_directory

_EXIT = re.compile(r"Command exited with code (-?\d{1,9})\s*$")
_INTERRUPTED = re.compile(r"Command (timed out after [\d.]+ seconds|aborted)\s*$")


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
    halted = verdict.reason if verdict.action is Action.HALT else ""
    answer = {
        "action": Action.STEER if verdict.action is Action.ALLOW else verdict.action,
        "reason": verdict.reason or verdict.notice,
        "rule": verdict.rule,
        "decision_id": verdict.decision_id,
        "system_message": f"{halted}\n{verdict.notice}".strip(),
        "overrulable": verdict.overrulable,
    }
    return {name: value for name, value in answer.items() if value}


def pi_call(name: str, arguments: Any, call_id: str | None = None) -> Call:
    """A call of one of Pi's tools. Arguments that do not fit the tool make it an unknown one: Pi will refuse them."""
    arguments = arguments if isinstance(arguments, dict) else {"input": arguments}
    return Call(name, _operation(name, arguments), arguments, call_id or "")


def _operation(name: str, arguments: Json) -> Operation:
    match name, arguments:
        case "bash", {"command": str(command)}:
            return Shell(command)
        case "write", {"path": str(path), "content": str(content)}:
            return Edit((FileChange(path.removeprefix("@"), content),))
        case "edit", {"path": str(path)}:
            edits = arguments["edits"] if isinstance(arguments.get("edits"), list) else [arguments]
            pairs = [(edit.get("oldText"), edit.get("newText")) for edit in edits if isinstance(edit, dict)]
            replacements = tuple((old, new) for old, new in pairs if isinstance(old, str) and isinstance(new, str))
            return Edit((FileChange(path.removeprefix("@"), replacements=replacements),))
        case "read", {"path": str(path)}:
            return Look(path)
        case "grep" | "find" | "ls", _:
            return Look()
    return Other()


def exit_code_in(text: str) -> int | None:
    """The status that Pi's shell tool writes at the end of a failed command's text."""
    found = _EXIT.search(text[-80:])
    return int(found[1]) if found else None


def was_interrupted(text: str) -> bool:
    return bool(_INTERRUPTED.search(text[-80:]))
