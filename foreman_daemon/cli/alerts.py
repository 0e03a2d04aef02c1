"""What `doctor` and `install` say about alerts."""

import os
import shutil
from collections.abc import Iterator

from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import ConfigSource
from foreman_daemon.hosts.wiring.base import Diagnosis
from foreman_daemon.supervisor.alerts.channels import channels_of


def alert_diagnoses(layout: Layout) -> Iterator[Diagnosis]:
    config = ConfigSource(layout.data_dir).load(os.environ)
    for channel in channels_of(config.settings.alerts):
        name, program, note = f"alerts.{channel.setting}", channel.command[0], channel.failure_note(layout)
        if not shutil.which(program):
            yield Diagnosis("alerts", "fault", f"{name}: {program} is not found", f"Install it, or mend {config.path}.")
        elif note.exists():
            fix = f"Try {program} by hand, or mend {config.path}. The next alert that goes out clears this."
            yield Diagnosis("alerts", "fault", f"{name}: {note.read_text(encoding='utf-8')}", fix)
        else:
            yield Diagnosis("alerts", "ok", f"{name} runs {program}")


def alert_hint(layout: Layout) -> str:
    """Empty once they are on."""
    config = ConfigSource(layout.data_dir).load(os.environ)
    if channels_of(config.settings.alerts):
        return ""
    return f"To be told when an agent needs you, add this to {config.path}:\n  [alerts]\n  desktop = true"
