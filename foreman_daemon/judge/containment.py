"""Keeps a crash in one part of the judge from taking down the rest."""

import logging

from foreman_daemon.core.case import Case
from foreman_daemon.core.text import excerpt

log = logging.getLogger(__name__)


class contained:  # A generator would take three times as long, and each event enters two dozen of these.
    """A crash inside is logged and noted on the decision. Never wrap the gathering of a fact in this."""

    def __init__(self, case: Case, name: str) -> None:
        self._case, self._name = case, name

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if not isinstance(error, Exception):
            return False
        log.error("%s failed", self._name, exc_info=error)
        note = f"{self._name} failed and was skipped: {type(error).__name__}: {error}"
        self._case.detail.notes.append(excerpt(note, 400))
        return True
