"""What a call would destroy, read from the call alone."""

from foreman_daemon.core.case import Case
from foreman_daemon.core.stakes import Effect


def effects_of(case: Case) -> tuple[Effect, ...]:
    return ()
