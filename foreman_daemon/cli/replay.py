"""`foremand replay`."""

import typer

app = typer.Typer()
