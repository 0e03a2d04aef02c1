"""Where the bridges are: the files that Pi, Pi Durable and OpenCode load."""

from enum import StrEnum
from pathlib import Path

from foreman_daemon.core.errors import NotFound
from foreman_daemon.core.shipped import shipped


class Bridge(StrEnum):
    PI = "pi"
    DURABLE = "durable"
    CREW = "crew"
    OPENCODE = "opencode"


_FILES = {
    Bridge.PI: "pi.js",
    Bridge.DURABLE: "durable.js",
    Bridge.CREW: "crew/index.js",
    Bridge.OPENCODE: "opencode.js",
}


def bridge_path(bridge: Bridge) -> Path:
    """Checked, because Pi skips a missing extension in silence and would run unsupervised."""
    path = shipped("bridges") / _FILES[bridge]
    if not path.is_file():
        raise NotFound(f"{path} is missing; install foreman-daemon again")
    return path
