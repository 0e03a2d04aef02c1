"""The ways to reach the user, each a program to run, and the note of each one's last failure."""

import html
import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from foreman_daemon.client.layout import Layout
from foreman_daemon.core.alerts import Alert
from foreman_daemon.core.settings import AlertSettings
from foreman_daemon.core.text import digest

# The text comes in as arguments, so none of it is read as AppleScript.
_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")


@dataclass(frozen=True, slots=True)
class Channel:
    setting: str
    command: tuple[str, ...]

    def call(self, alert: Alert) -> tuple[tuple[str, ...], bytes]:
        """The words to run, and their input."""
        if self.setting == "command":
            return self.command, json.dumps(asdict(alert)).encode() + b"\n"
        title, text = f"foreman: {os.path.basename(alert.repository)} ({alert.client})", alert.text
        if self.command[0] == "notify-send":  # It expands backslashes in the body, and the desktop reads markup there.
            text = html.escape(text, quote=False).replace("\\", "\\\\")
        return (*self.command, "--", title, text), b""

    def failure_note(self, layout: Layout) -> Path:
        """It is named for the command, so a mended setting has none."""
        return Path(layout.failed_alerts, digest(*self.command))


def channels_of(settings: AlertSettings, platform: str = sys.platform) -> list[Channel]:
    osascript = ("osascript", *(word for line in _APPLESCRIPT for word in ("-e", line)))
    desktop = Channel("desktop", osascript if platform == "darwin" else ("notify-send", "--app-name=foreman"))
    return [desktop] * settings.desktop + [Channel("command", settings.command)] * bool(settings.command)
