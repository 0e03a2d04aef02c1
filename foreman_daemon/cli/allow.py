"""`foremand allow`."""

import os
from typing import Annotated

import typer

from foreman_daemon.cli import wording
from foreman_daemon.cli.common import Json, ask, print_json
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.cli.records import LARGEST_PAGE, Records
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import NotFound

app = typer.Typer()


@app.command()
def allow(
    decision: Annotated[
        int | None, typer.Argument(metavar="[ID]", help="The id in the refusal. Default: the latest block here.")
    ] = None,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Overrule a refused call, for that call in that session."""
    layout = Layout(data_dir)
    latest = _latest_block_here(Records(layout)) if decision is None else None
    number = latest["id"] if latest else decision
    allowed = ask(layout, "POST", f"/v1/decisions/{number}/allow")
    if as_json:
        print_json(allowed | {"decision_id": str(number)})
        return
    if latest:
        print(one_line(f"The latest block here is #{number}, of {latest['client']}, {wording.ago(latest['at'])}:"))
        for finding in latest["detail"]["findings"]:
            print(f"  {one_line(finding['rule'])}: {one_line(finding['seen'])}")
    print(f"Allowed once: {one_line(allowed['call'])}\nTell the agent to try it again.")


def _latest_block_here(records: Records) -> Json:
    """In this working tree or, outside git, this folder. Another worktree has agents of its own."""
    from foreman_daemon.workspace.git import find_root

    here = find_root(os.getcwd()) or os.getcwd()
    sessions = records.sessions("", "", LARGEST_PAGE)
    folders = {(each["client"], each["session_id"]): each["root"] or each["cwd"] for each in sessions}
    for found in records.decisions({"objections": True}):
        folder = found["detail"].get("folder") or folders.get((found["client"], found["session_id"]))
        if found["detail"]["call"] and folder == here:
            return found
    raise NotFound(f"no call was refused in {here}; `foremand log --objections` gives the ids of those elsewhere")
