"""What a route gets to work with."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from starlette.types import Scope

from foreman_daemon.core.errors import Invalid, Unavailable
from foreman_daemon.supervisor.supervisor import Supervisor

if TYPE_CHECKING:
    from fastapi import Request

    from foreman_daemon.crew.engine import Crew


@dataclass
class Services:
    supervisor: Supervisor
    started_at: float = field(default_factory=time.time)
    _closed: bool = False

    @cached_property
    def crew(self) -> "Crew":
        if self._closed:
            raise Unavailable("the daemon is stopping; call again")
        from foreman_daemon.crew.engine import Crew  # No hook needs it.

        return Crew(self.supervisor)

    @property
    def loaded_crew(self) -> "Crew | None":
        """None until something has needed it."""
        return vars(self).get("crew")

    async def close(self) -> None:
        self._closed = True
        if crew := self.loaded_crew:  # After an upgrade, an import would bring in the new code.
            await crew.close()


def services(request: "Request") -> Services:
    found: Services = request.app.state.services
    return found


def caller_variables(request: "Request") -> Mapping[str, str]:
    return variables_in(request.scope)


def variables_in(scope: Scope) -> Mapping[str, str]:
    """The caller's environment: `NAME=value` entries joined by NUL, in hex. Without the header, the daemon's own."""
    header = dict(scope["headers"]).get(b"x-foreman-env")
    return _OWN if header is None else _decoded(header)


_OWN = {name: value for name, value in os.environ.items() if name != "PYDANTIC_DISABLE_PLUGINS"}  # See daemon/boot.py.


@lru_cache(maxsize=32)
def _decoded(header: bytes) -> Mapping[str, str]:
    try:
        entries = os.fsdecode(bytes.fromhex(header.decode())).split("\0")
    except ValueError:
        raise Invalid("the x-foreman-env header is not hexadecimal") from None
    return {name: value for name, _, value in (entry.partition("=") for entry in entries) if name}
