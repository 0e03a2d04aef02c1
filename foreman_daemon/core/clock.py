"""The time by which sessions expire."""

import time

# Each goes on counting while the machine sleeps: the first on Linux, the second on macOS.
_UPTIME: int = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)
_BOOTED_AT = time.time() - time.clock_gettime(_UPTIME)


def steady_time() -> float:
    """The wall clock without the jumps that it has made since this process began, so that none expires a session."""
    return _BOOTED_AT + time.clock_gettime(_UPTIME)
