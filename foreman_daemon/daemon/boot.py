"""The first steps of the daemon. Whatever goes wrong in them reaches the caller that is waiting on the socket."""

import contextlib
import gc
import json
import logging
import os
import signal
import socket
import sys

from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.daemon.logs import start_logging
from foreman_daemon.version import VERSION

# A plugin of pydantic would see every event before it is redacted, and the search for them slows the start.
NO_PLUGINS = "PYDANTIC_DISABLE_PLUGINS"

log = logging.getLogger(__name__)


def boot(layout: Layout, lock: int, listener: int, foreground: bool) -> int:
    """Serve until told to stop. Returns the exit status."""
    for descriptor in (lock, listener):
        os.set_inheritable(descriptor, False)  # A child that held the lock would outlive a killed daemon with it.
    # The first caller may have blocked or ignored these.
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    for number in (signal.SIGCHLD, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.pwrite(lock, b"%d\n" % os.getpid(), 0)
        start_logging(layout.log, foreground)
        log.info("foreman-daemon %s starts: pid %d, %s", VERSION, os.getpid(), sys.executable)
        os.environ[NO_PLUGINS] = "1"
        gc.disable()  # Imports make many objects and little garbage.
        from foreman_daemon.daemon.server import serve  # Here, so that a broken installation is reported too.

        serve(layout, lock, listener)
    except Exception as error:
        expected = isinstance(error, ForemanError | OSError)
        reason = str(error) if expected else f"{type(error).__name__}: {error}; see {layout.log}"
        log.error("cannot serve: %s", reason, exc_info=not expected)
        _turn_away(listener, f"the daemon could not start: {reason}")
        return 1
    return 0


def _turn_away(listener: int, reason: str) -> None:
    """Tell each waiting caller why. It goes over the socket, because the fault may be that the disk takes no more."""
    body = json.dumps({"detail": reason}).encode()
    callers = []
    with contextlib.suppress(OSError), socket.socket(fileno=listener) as server:
        server.settimeout(0.1)
        while True:  # Until the timeout. Who comes after that starts a new daemon, and the fault may be mended by then.
            callers.append(server.accept()[0])
    for caller in callers:
        with caller, contextlib.suppress(OSError):
            caller.settimeout(1)
            caller.sendall(b"HTTP/1.1 503 \r\nconnection: close\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body))
            while caller.recv(65536):
                pass  # It reads our answer only when it has sent its request whole.
