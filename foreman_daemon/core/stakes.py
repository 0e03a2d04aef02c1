"""What a call would destroy, and whose it is."""

from dataclasses import dataclass
from enum import StrEnum


class Owner(StrEnum):
    SESSION = "session"
    OTHER_SESSION = "other-session"
    USER = "user"


@dataclass(frozen=True, slots=True)
class Effect:
    """Something destructive that a call would do, read from the call alone."""


@dataclass(frozen=True, slots=True)
class Stakes:
    """What the effects would cost in this working tree."""
