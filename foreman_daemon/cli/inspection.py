"""`foremand status`, `log` and `explain`."""

from typing import Annotated

import typer

from foreman_daemon.cli.common import AsJson, DataDir, print_json
from foreman_daemon.cli.records import Records
from foreman_daemon.client.layout import Layout

app = typer.Typer()


@app.command()
def status(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Show the daemon and its sessions. It never starts the daemon."""
    print_json(Records(Layout(data_dir)).status())


@app.command()
def log(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """List decisions, the newest last."""
    print_json(list(Records(Layout(data_dir)).decisions({}, 50))[::-1])


@app.command()
def explain(
    decision: Annotated[int, typer.Argument(metavar="ID")], data_dir: DataDir = None, as_json: AsJson = False
) -> None:
    """Show one decision with its evidence."""
    print_json(Records(Layout(data_dir)).decision(decision))
