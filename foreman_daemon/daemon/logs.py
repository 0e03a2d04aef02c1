"""The daemon's log: private, redacted and rotated by size."""

import io
import logging
import os
from logging.handlers import RotatingFileHandler

LOG_BYTES = 2 * 2**20
LOG_BACKUPS = 2


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Late, so that a broken installation can still be logged.
        from foreman_daemon.core.controls import printable
        from foreman_daemon.core.redaction import redact

        return redact(printable(super().format(record)))


class PrivateLog(RotatingFileHandler):
    def __init__(self, path: str, takes_stdio: bool) -> None:
        self._takes_stdio = takes_stdio
        super().__init__(path, maxBytes=LOG_BYTES, backupCount=LOG_BACKUPS)

    def _open(self) -> io.TextIOWrapper:
        descriptor = os.open(self.baseFilename, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        for stream in (1, 2) if self._takes_stdio else ():
            os.dup2(descriptor, stream)
        return open(descriptor, "a", encoding="utf-8", errors="backslashreplace")


def start_logging(path: str, foreground: bool) -> None:
    handlers: list[logging.Handler] = [PrivateLog(path, takes_stdio=not foreground)]
    if foreground:
        handlers.append(logging.StreamHandler())
    for handler in handlers:
        handler.setFormatter(_Redacting("%(asctime)s %(levelname)s %(message)s"))
    logging.raiseExceptions = False  # A full disk loses a line of the log and nothing else.
    logging.basicConfig(level=logging.WARNING, handlers=handlers)
    logging.getLogger("foreman_daemon").setLevel(logging.INFO)
