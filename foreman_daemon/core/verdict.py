"""What the supervisor answers, and the findings that it rests on."""

from dataclasses import dataclass
from enum import StrEnum

from frozendict import frozendict
from pydantic import BaseModel, JsonValue

from foreman_daemon.core.state import FrozenMap


class Action(StrEnum):
    """From the mildest to the strictest. At a finish, STEER lets the work end and BLOCK sends it back."""

    ALLOW = "allow"
    STEER = "inject_context"
    BLOCK = "block"
    HALT = "halt"

    @property
    def strictness(self) -> int:
        return list(Action).index(self)

    @property
    def refuses(self) -> bool:
        return self in (Action.BLOCK, Action.HALT)


class Finding(BaseModel):
    """One objection of a rule or a responsibility. It is redacted on its way into the verdict."""

    rule: str
    action: Action
    seen: str  # What happened, naming the command, test or file.
    instead: str = ""  # What to do next.
    evidence: FrozenMap[str, JsonValue] = frozendict()
    unresolved: tuple[str, ...] = ()  # At a finish, the things that it objects to. By default, the rule's id.
    for_user: str = ""  # At a finish: a line for the receipt.
    excusable: bool = True  # An `Unresolved:` line settles it.


@dataclass(frozen=True, slots=True)
class Verdict:
    action: Action = Action.ALLOW
    reason: str = ""  # For the agent.
    rule: str = ""
    decision_id: str = ""
    notice: str = ""  # For the user: something about the supervisor itself, such as a mistake in its settings.
    receipt: str = ""  # For the user, at a finish that ends the work, where the `receipts` setting asks for it.
    overrulable: bool = False  # `foremand allow` lifts it.
    for_user: str = ""  # The reason as the user is told it, for a halt and for a warning at a finish.
