"""Waits for a condition, never for a time."""

import time

from foreman_daemon.client.launch import holder


def until(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def daemon_pid(machine):
    return until(lambda: holder(machine.layout))


def until_stopped(machine):
    until(lambda: holder(machine.layout) is None)
