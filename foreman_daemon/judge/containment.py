"""Keeps a crash in one part of the judge from taking down the rest."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from foreman_daemon.core.case import Case
from foreman_daemon.core.text import excerpt

log = logging.getLogger(__name__)


@contextmanager
def contained(case: Case, name: str) -> Iterator[None]:
    """A crash inside is logged and noted on the decision. Never wrap the gathering of a fact in this."""
    try:
        yield
    except Exception as error:
        log.exception("%s failed", name)
        case.detail.notes.append(excerpt(f"{name} failed and was skipped: {type(error).__name__}: {error}", 400))
