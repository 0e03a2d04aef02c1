"""The bridges, which Pi, Pi Durable and OpenCode load: where they are, and which releases they are made for."""

import json
import re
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


def too_old(title: str, package: str, version: str) -> str:
    """Empty unless `version` is below the bridges' peer range for that package."""
    ranges = json.loads((shipped("bridges") / "package.json").read_bytes())["peerDependencies"]
    oldest = ranges[package].removeprefix(">=")
    found, needed = ([int(number) for number in re.findall(r"\d{1,9}", each)[:3]] for each in (version, oldest))
    return f"{title} {version} is too old: foreman needs {oldest} or later" if found and found < needed else ""
