"""`foremand pause` and `foremand resume`. Neither needs a daemon."""

import os
import time
from typing import Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.filters import read_span
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.client import pauses
from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import Invalid

Here = Annotated[bool, typer.Option("--here", help="Only in this repository or, outside git, this folder.")]
Repo = Annotated[str | None, typer.Option("--repo", metavar="PATH", help="Only in that one.")]

app = typer.Typer()


@app.command()
def pause(
    span: Annotated[str | None, typer.Option("--for", metavar="TIME", help="Such as 30m or 2h.")] = None,
    here: Here = False,
    repo: Repo = None,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Switch supervision off: everywhere until `resume`, or for a time, or in one repository."""
    if repo and not os.path.isdir(os.path.expanduser(repo)):
        raise Invalid(f"--repo: {repo!r} is not a folder")
    layout = Layout(data_dir)
    asked = pauses.Pause(_repository(here, repo), None if span is None else time.time() + read_span("--for", span))
    pauses.begin(layout, asked)
    _report(layout, as_json, True, f"Paused: no agent is supervised {asked.extent}.", asked)


@app.command()
def resume(here: Here = False, repo: Repo = None, data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Switch supervision back on: everywhere, or in one repository."""
    layout, repository = Layout(data_dir), _repository(here, repo)
    pauses.end(layout, repository)
    wider = pauses.pause_at(layout, repository) if repository else None
    sentence = f"Supervising in {repository}." if repository else "Supervising."
    if wider:
        sentence = f"Still paused {wider.extent}: `foremand resume` ends every pause."
    _report(layout, as_json, wider is not None, sentence, wider)


def _repository(here: bool, repo: str | None) -> str | None:
    if repo == "" or (here and repo):
        raise Invalid("give either --here, or --repo with a folder")
    return pauses.repository_of(os.path.expanduser(repo or "."))[0] if here or repo else None


def _report(layout: Layout, as_json: bool, paused: bool, sentence: str, told: pauses.Pause | None) -> None:
    standing = pauses.in_force(layout)
    if as_json:
        print_json({"paused": paused, "pauses": [each._asdict() for each in standing]})
    else:
        others = (f"Also paused {each.extent}." for each in standing if each != told)
        print("\n".join(map(one_line, [sentence, *others])))
