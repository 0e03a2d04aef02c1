"""`foremand allow`."""

from typing import Annotated

import typer

from foreman_daemon.cli.common import AsJson, DataDir, ask, print_json
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.client.layout import Layout

app = typer.Typer()


@app.command()
def allow(
    decision: Annotated[int, typer.Argument(metavar="ID", help="The id in the refusal, or from `foremand log`.")],
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Overrule a refused call, for that call in that session."""
    allowed = ask(Layout(data_dir), "POST", f"/v1/decisions/{decision}/allow")
    if as_json:
        print_json(allowed)
    else:
        print(f"Allowed once: {one_line(allowed['call'])}\nTell the agent to try it again.")
