"""`foremand replay`."""

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.client.layout import Layout

FRAME_SECONDS = 0.1

app = typer.Typer()


@app.command()
def replay(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            readable=False,
            help="Sessions as a host has recorded them, or corpus files, or folders of them.",
        ),
    ],
    alarms: Annotated[bool, typer.Option("--alarms", "--verbose", "-v", help="List each alarm.")] = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Show what the supervisor would have said about recorded runs. It runs nothing."""
    from rich.progress import Progress

    from foreman_daemon.cli.rehearsal import Rehearsal
    from foreman_daemon.cli.screens.console import console, print_trimmed
    from foreman_daemon.cli.screens.replay import findings
    from foreman_daemon.config.source import ConfigSource
    from foreman_daemon.core.known_secrets import learn_secrets

    layout = Layout(data_dir)
    config = ConfigSource(layout.data_dir).load(os.environ)
    learn_secrets(config.variables)
    rehearsal = Rehearsal(config.settings, layout.data_dir)
    sizes = {str(path): path.stat().st_size if path.is_file() else 0 for path in _recordings(files)}
    is_watched = sys.stderr.isatty()
    # The bar draws itself when told to. A thread of its own would not be safe to fork.
    with Progress(console=console(stderr=True), transient=True, auto_refresh=False, disable=not is_watched) as bar:
        task, drawn_at = bar.add_task("Replaying", total=sum(sizes.values())), 0.0

        def advance(done: int) -> None:
            nonlocal drawn_at
            if is_watched and time.monotonic() > drawn_at + FRAME_SECONDS:
                bar.update(task, completed=done, refresh=True)
                drawn_at = time.monotonic()

        rehearsal.read_all(sizes, advance)
    if as_json:
        print_json(rehearsal.results())
    elif rehearsal.files:
        print_trimmed(console(), findings(rehearsal.results(), alarms))
    for problem in (*config.problems, *rehearsal.problems):
        print(f"foremand: {one_line(problem)}", file=sys.stderr)
    raise typer.Exit(1 if rehearsal.problems else 0)


def _recordings(paths: list[Path]) -> Iterator[Path]:
    """A folder with no recording in it stays, to be named as a fault."""
    from foreman_daemon.hosts.transcripts.formats import FILE_NAMES

    for path in paths:
        inside = [found for name in FILE_NAMES for found in path.rglob(name)] if path.is_dir() else []
        yield from sorted(inside) or [path]
