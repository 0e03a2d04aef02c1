"""Where the bridges are: the files that Pi and Pi Durable load."""

from enum import StrEnum
from pathlib import Path

from foreman_daemon.core.errors import NotFound
from foreman_daemon.core.shipped import shipped


class Bridge(StrEnum):
    PI = "pi"
    DURABLE = "durable"
    CREW = "crew"


_FILES = {Bridge.PI: "pi.js", Bridge.DURABLE: "durable.js", Bridge.CREW: "crew/index.js"}


def bridge_path(bridge: Bridge) -> Path:
    """Checked, because Pi skips a missing extension in silence and would run unsupervised."""
    path = shipped("bridges") / _FILES[bridge]
    if not path.is_file():
        raise NotFound(f"{path} is missing; install foreman-daemon again")
    return path
