"""The `foremand` command. Each module imports what is heavy inside its commands, so that all of them start quickly."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from foreman_daemon.cli import (
    allow,
    bridge_path,
    checkpoints,
    inspection,
    lifecycle,
    replay,
    report,
    run,
    settings,
    wiring,
)
from foreman_daemon.cli.common import DataDir
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.client.layout import NoAnswer
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.version import VERSION

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (wiring, settings, inspection, report, allow, checkpoints, replay, run, lifecycle, bridge_path):
    app.add_typer(module.app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"foreman-daemon {VERSION}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def options(
    data_dir: DataDir = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A local supervisor for coding agents."""
    if data_dir:
        os.environ["FOREMAN_DATA_DIR"] = os.path.abspath(os.path.expanduser(data_dir))


def main() -> None:
    gc.freeze()  # What has been imported is no garbage, and need not be searched for any at the exit.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal takes every character.
    try:
        app(prog_name="foremand")
    except (NoAnswer, ForemanError, OSError) as error:
        sys.exit(f"foremand: {one_line(str(error))}")
