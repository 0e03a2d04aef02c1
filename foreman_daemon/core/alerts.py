"""What a user who is away is told."""

from dataclasses import dataclass
from typing import Literal

AlertKind = Literal["failing", "unverified", "halted", "waiting", "error", "ci"]


@dataclass(frozen=True, slots=True)
class Alert:
    """The user's own command reads these fields as JSON."""

    kind: AlertKind
    text: str
    repository: str
    client: str
    session_id: str
