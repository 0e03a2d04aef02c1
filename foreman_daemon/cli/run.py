"""`foremand run`."""

import typer

app = typer.Typer()
