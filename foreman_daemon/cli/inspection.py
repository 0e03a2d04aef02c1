"""`foremand inspection`."""

import typer

app = typer.Typer()
