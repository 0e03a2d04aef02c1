"""`foremand bridge_path`."""

import typer

app = typer.Typer()
