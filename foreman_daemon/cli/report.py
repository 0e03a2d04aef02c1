"""`foremand report`."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from foreman_daemon.cli import timeline, wording
from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.cli.records import Records
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.client.layout import Layout
from foreman_daemon.core.controls import colourless, spelled_out
from foreman_daemon.core.errors import Invalid, NotFound
from foreman_daemon.core.events import Json
from foreman_daemon.core.text import counted
from foreman_daemon.version import VERSION

CANDIDATES = 100
_QUOTED = re.compile(r"(?<!\S)`([^`]+)`(?![^\s.,:;)])")

app = typer.Typer()


@app.command()
def report(
    session: Annotated[
        str, typer.Argument(help="A session's id, or its start. Default: the latest here, else the latest anywhere.")
    ] = "",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: a file here, or the pipe.")
    ] = None,
    client: Annotated[str, typer.Option(metavar="NAME", help="When two clients have the same session id.")] = "",
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Write one session as a self-contained HTML page."""
    records = Records(Layout(data_dir))
    chosen = _choose(records.sessions(session, client, CANDIDATES), session)
    decisions = list(records.decisions({"session": chosen["session_id"], "client": chosen["client"]}))[::-1]
    if output is None and sys.stdout.isatty() and not as_json:
        output = Path(f"foreman-report-{re.sub(r'[^A-Za-z0-9-]', '_', chosen['session_id'])[:40]}.html")
    path = None if output is None or str(output) == "-" else output.absolute()
    if path:
        path.write_bytes(page(chosen, decisions))
    if as_json:
        print_json({"path": path and str(path), "session": chosen, "decisions": decisions})
    elif path:
        print(f"Wrote {one_line(str(path))}")
    else:
        typer.echo(page(chosen, decisions), nl=False)


def _choose(found: list[Json], name: str) -> Json:
    if not found:
        raise NotFound(f"no session's id starts with {name!r}" if name else "there is no session to report on yet")
    if name and len(found) > 1:
        some = ", ".join(f"{each['client']} {each['session_id']}" for each in found[:4])
        raise Invalid(one_line(f"{name!r} fits several sessions ({some}); give more of the id, or --client"))
    here = Path(os.getcwd())

    def fit(session: Json) -> tuple[bool, ...]:
        worked = bool(session["job"] or session["steps"])
        return worked, here.is_relative_to(session["root"] or session["cwd"]), not session["parent"]

    return max(found, key=fit)


def page(session: Json, decisions: list[Json]) -> bytes:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("foreman_daemon.cli"),
        autoescape=True,
        finalize=lambda value: colourless(value) if type(value) is str else value,  # Not of our own markup.
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(say=wording, counted=counted, version=VERSION, split_at_quotes=_QUOTED.split)
    entries = timeline.entries(decisions)
    html = environment.get_template("report.html").render(
        session=session, jobs=timeline.jobs(decisions), entries=entries, stretches=list(timeline.stretches(entries))
    )
    return spelled_out(html.replace("\r\n", "\n")).encode()
