"""`foremand status`."""

import contextlib
from typing import Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.cli.records import Records
from foreman_daemon.client.layout import Layout

app = typer.Typer()


@app.command()
def status(
    watch: Annotated[bool, typer.Option("--watch", "-w", help="Keep it up to date, until Ctrl-C.")] = False,
    everything: Annotated[bool, typer.Option("--all", "-a", help="Show more sessions than fit the screen.")] = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Show who works on what, and how it is going."""
    records = Records(Layout(data_dir))
    if watch:
        from foreman_daemon.cli.watching import watch_status

        with contextlib.suppress(KeyboardInterrupt):
            watch_status(records, as_json)
    elif as_json:
        print_json(records.status())
    else:
        from foreman_daemon.cli.screens.console import console
        from foreman_daemon.cli.screens.status import screen

        output = console()
        output.print(screen(records.status(), output, everything))
