"""An alert command that writes to a file."""

import json

COMMAND = json.dumps(["sh", "-c", "cat >> ~/alerts"])


def alerted(machine, after_seconds=0, above=""):
    """Switches it on. The function that it returns gives the alerts so far."""
    machine.configure(f"{above}\n[alerts]\ncommand = {COMMAND}\nafter_seconds = {after_seconds}\n")
    (file := machine.home / "alerts").touch()
    return lambda: list(map(json.loads, file.read_text().splitlines()))
