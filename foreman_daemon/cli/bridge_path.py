"""`foremand bridge-path`."""

from typing import Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.options import AsJson
from foreman_daemon.hosts.bridges import Bridge, bridge_path

app = typer.Typer()


@app.command("bridge-path")
def print_bridge_path(
    bridge: Annotated[
        Bridge, typer.Argument(metavar="pi|durable|crew|opencode", case_sensitive=False, help="Which bridge.")
    ],
    as_json: AsJson = False,
) -> None:
    """Print the file that Pi, OpenCode or a Pi Durable application loads."""
    path = bridge_path(bridge)
    if as_json:
        print_json({"bridge": bridge, "path": str(path)})
    else:
        print(path)
