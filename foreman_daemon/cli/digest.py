"""`foremand digest`."""

from typing import Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.filters import read_time
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.cli.records import Records
from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import Invalid

FORMATS = ("text", "markdown", "json")

app = typer.Typer()


@app.command()
def digest(
    since: Annotated[str, typer.Option(metavar="WHEN", help="Such as 2h, yesterday, 14:30 or 2026-03-01.")] = "today",
    form: Annotated[str, typer.Option("--format", metavar="|".join(FORMATS), help="What to print.")] = "text",
    everything: Annotated[bool, typer.Option("--all", "-a", help="Fold no jobs to fit the screen.")] = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Sum up the day's jobs, with what needs attention first."""
    if form.lower() not in FORMATS:
        raise Invalid(f"--format: {form!r} is not one of text, markdown and json")
    found = Records(Layout(data_dir)).digest(max(0, read_time("--since", since) or 0))
    if as_json or form.lower() == "json":
        print_json(found)
    elif form.lower() == "markdown":
        from foreman_daemon.cli.screens.digest_markdown import markdown

        print(markdown(found))
    else:
        from foreman_daemon.cli.screens.console import console
        from foreman_daemon.cli.screens.digest import print_digest

        print_digest(console(), found, everything)
