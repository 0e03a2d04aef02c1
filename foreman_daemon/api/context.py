"""What a route gets to work with."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from fastapi import Request

from foreman_daemon.core.errors import Invalid
from foreman_daemon.crew.engine import Crew
from foreman_daemon.supervisor.supervisor import Supervisor


def _own_variables() -> Mapping[str, str]:
    """Less the one that daemon/boot.py sets."""
    return {name: value for name, value in os.environ.items() if name != "PYDANTIC_DISABLE_PLUGINS"}


@dataclass(frozen=True)
class Services:
    supervisor: Supervisor
    crew: Crew
    started_at: float = field(default_factory=time.time)
    variables: Mapping[str, str] = field(default_factory=_own_variables)


def services(request: Request) -> Services:
    found: Services = request.app.state.services
    return found


def caller_variables(request: Request) -> Mapping[str, str]:
    """The caller's environment: `NAME=value` entries joined by NUL, in hex. Without the header, the daemon's own."""
    header = request.headers.get("x-foreman-env")
    return services(request).variables if header is None else _decoded(header)


@lru_cache(maxsize=32)
def _decoded(header: str) -> Mapping[str, str]:
    try:
        entries = os.fsdecode(bytes.fromhex(header)).split("\0")
    except ValueError:
        raise Invalid("the x-foreman-env header is not hexadecimal") from None
    return {name: value for name, _, value in (entry.partition("=") for entry in entries) if name}
