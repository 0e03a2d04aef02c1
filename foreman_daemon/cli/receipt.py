"""`foremand receipt`."""

import asyncio
import os
from typing import Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.options import AsJson, DataDir, Format
from foreman_daemon.cli.screens.receipt import as_markdown, as_text
from foreman_daemon.cli.settings import place_here
from foreman_daemon.core.known_secrets import learn_secrets

app = typer.Typer()


@app.command()
def receipt(
    commit: Annotated[str | None, typer.Argument(help="Such as HEAD. Default: the working tree.")] = None,
    shape: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.TEXT,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Say which checks have passed on the working tree, or on a commit. It runs none."""
    from foreman_daemon.supervisor.checking.lookup import look_up

    learn_secrets(os.environ)
    subject, found = asyncio.run(look_up(place_here(data_dir), commit, os.environ))
    said = found.model_dump(mode="json")
    if as_json or shape is Format.JSON:
        print_json(said)
    else:
        print(as_markdown(subject, said) if shape is Format.MARKDOWN else as_text(subject, said))
