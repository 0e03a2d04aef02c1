"""Reads the times and actions that commands take."""

import re
import time
from datetime import date, datetime
from datetime import time as time_of_day

from foreman_daemon.core.errors import Invalid

ACTIONS = {
    "allow": "allow",
    "warn": "inject_context",
    "steer": "inject_context",
    "inject_context": "inject_context",
    "block": "block",
    "halt": "halt",
}
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_AMOUNT = r"(\d{1,9}(?:\.\d{1,9})?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?![a-z]) ?"
LONGEST_SPAN = 366 * 86400
_DAYS_BACK = {"today": 0, "yesterday": 1}


def read_action(text: str | None) -> str | None:
    if text is not None and text.lower() not in ACTIONS:
        raise Invalid(f"--action: {text!r} is not one of allow, warn, block and halt")
    return None if text is None else ACTIONS[text.lower()]


def _seconds(text: str) -> float | None:
    if not re.fullmatch(f"(?:{_AMOUNT})+", text):
        return None
    return sum(float(number) * _SECONDS[unit[0]] for number, unit in re.findall(_AMOUNT, text))


def read_span(option: str, text: str) -> float:
    """Such as `30m` or `1h30m`, in seconds."""
    seconds = _seconds(text.strip().lower())
    if not seconds or seconds > LONGEST_SPAN:
        raise Invalid(f"{option}: {text!r} is not a time above zero and up to a year, such as 90s, 30m, 1h30m or 2d")
    return seconds


def read_time(option: str, text: str | None) -> float | None:
    """An age, a date, a date and time, or a time today, as seconds since the epoch. Local, unless it has an offset."""
    if text is None:
        return None
    given = text.strip().lower()
    if (age := _seconds(given.removesuffix(" ago"))) is not None:
        return time.time() - age
    try:
        if given in _DAYS_BACK:
            return datetime.fromordinal(date.today().toordinal() - _DAYS_BACK[given]).timestamp()
        if re.match(r"\d\d?:", given):
            clock = time_of_day.fromisoformat(f"0{given}" if given[1] == ":" else given)
            return datetime.combine(date.today(), clock).timestamp()
        return datetime.fromisoformat(given.upper()).timestamp()
    except (ValueError, OverflowError):
        forms = "an age (30s, 10m, 2h, 7d), today, a time (14:30) or a date (2026-03-01, 2026-03-01T14:30)"
        raise Invalid(f"{option}: {text!r} is not {forms}") from None
