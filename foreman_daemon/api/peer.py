"""Which process is at the other end of the socket."""

import asyncio
import socket
import sys
from contextlib import suppress

from starlette.types import Scope
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

# Each gives the pid first. Python has no names for macOS's SOL_LOCAL and LOCAL_PEERPID.
_OPTION = (0, 2) if sys.platform == "darwin" else (socket.SOL_SOCKET, socket.SO_PEERCRED)


class PeerProtocol(HttpToolsProtocol):
    """A Unix socket's peer has no address, so its pid takes the place of the port."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        with suppress(OSError):
            credentials = transport.get_extra_info("socket").getsockopt(*_OPTION, 12)
            self.client = ("pid", int.from_bytes(credentials[:4], sys.byteorder))


def peer_pid(scope: Scope) -> int | None:
    return scope["client"][1] if scope.get("client") else None
