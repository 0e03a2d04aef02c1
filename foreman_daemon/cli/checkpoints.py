"""`foremand checkpoints`."""

import typer

app = typer.Typer()
