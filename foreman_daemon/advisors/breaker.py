"""A circuit breaker: an endpoint that keeps failing is left alone for a while, so that nobody waits for it."""

import math
from dataclasses import dataclass

from foreman_daemon.core.errors import Unavailable

FAILURES_TO_OPEN = 3
FIRST_REST_SECONDS = 5
LONGEST_REST_SECONDS = 60
LONGEST_RETRY_AFTER_SECONDS = 300


class Resting(Unavailable):
    """Nothing was sent."""


@dataclass(slots=True)
class Breaker:
    """Times are on the monotonic clock."""

    failures: int = 0
    rest: float = FIRST_REST_SECONDS
    open_until: float = 0
    error: str = ""

    def admit(self, now: float) -> None:
        """After a rest, one request goes through to see whether the endpoint is back."""
        if now < self.open_until:
            raise Resting(f"{self.error}; it is asked again in {math.ceil(self.open_until - now)} s")
        if self.failures >= FAILURES_TO_OPEN:
            self.open_until = now + self.rest
            self.rest = min(self.rest * 2, LONGEST_REST_SECONDS)

    def fail(self, now: float, error: str, retry_after: float) -> None:
        self.failures, self.error = self.failures + 1, error
        rest = self.rest if self.failures >= FAILURES_TO_OPEN else 0
        self.open_until = now + max(rest, min(retry_after, LONGEST_RETRY_AFTER_SECONDS))
