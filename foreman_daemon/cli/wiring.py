"""`foremand wiring`."""

import typer

app = typer.Typer()
