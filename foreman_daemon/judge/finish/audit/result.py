"""What the audit makes of one claim."""

from typing import NamedTuple

from foreman_daemon.core.receipt import ClaimStatus


class Bearing(NamedTuple):
    status: ClaimStatus
    evidence: str  # A clause that can follow "but".
    names: tuple[str, ...] = ()  # For `Unresolved:` lines. Without any, another rule objects, or none does.


def borne_out(evidence: str) -> Bearing:
    return Bearing("borne-out", evidence)


def unknown(why: str) -> Bearing:
    return Bearing("unknown", why)


def contradicted(evidence: str, *names: str) -> Bearing:
    return Bearing("contradicted", evidence, names)
