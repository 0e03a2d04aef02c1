"""`foremand checkpoints` and `foremand undo`. Neither needs the daemon."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import Invalid, NotFound

if TYPE_CHECKING:
    from foreman_daemon.workspace.checkpoints.history import History

app = typer.Typer()


@app.command()
def checkpoints(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """List the checkpoints of this repository or folder, the newest first."""
    from foreman_daemon.cli.screens import checkpoints as screen

    history = _history(data_dir)
    if as_json:
        print_json({"root": history.place.cwd, "checkpoints": list(map(screen.summary, history.shadow.checkpoints()))})
    else:
        print(screen.table(history))


@app.command()
def undo(
    checkpoint: Annotated[
        str | None, typer.Argument(help="An id, or its start. Default: the latest that differs from the tree.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    exact: Annotated[bool, typer.Option("--exact", help="Also remove the files that were made since.")] = False,
    paths: Annotated[
        list[str] | None, typer.Option("--path", metavar="PATH", help="Only this file or folder. It can be repeated.")
    ] = None,
    diff: Annotated[
        bool, typer.Option("--diff", help="Show what would change in each file, and change nothing.")
    ] = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Bring back what was lost: return the working files to a checkpoint."""
    from foreman_daemon.cli.screens import checkpoints as screen
    from foreman_daemon.config.source import ConfigSource
    from foreman_daemon.workspace.checkpoints.history import Unmatched
    from foreman_daemon.workspace.checkpoints.patches import patches
    from foreman_daemon.workspace.checkpoints.undo import Undo

    history = _history(data_dir)
    choice, wanted = history.choose(checkpoint, paths or (), exact)
    plan = Undo(history, choice) if choice else None
    unmatched = history.unmatched(wanted, choice, plan.acts if plan else ())
    remarks = list(screen.remarks(history, plan, unmatched))
    shown = list(patches(plan)) if plan and diff else []
    if not as_json:
        print(screen.preview(plan, remarks), *(screen.diff(plan, shown) if plan and diff else ()), sep="\n", flush=True)
    outcome, to_do = None, bool(plan and plan.acts and not diff)
    if plan and to_do and (yes or (not as_json and sys.stdin.isatty() and typer.confirm("Go ahead?"))):
        try:
            outcome = plan.carry_out(ConfigSource(history.place.data_dir).load(os.environ).settings.checkpoints)
        except KeyboardInterrupt:
            raise Invalid("interrupted; nothing is lost, and the same command finishes the undo") from None
    if as_json:
        print_json({"root": history.place.cwd, **screen.record(plan, remarks, outcome, shown if diff else None)})
    elif plan and outcome:
        print(screen.result(plan, outcome), flush=True)
    if to_do and not outcome:
        raise Invalid("nothing was changed; `--yes` does it without asking")
    is_unmet = any(why is not Unmatched.UNCHANGED for why in unmatched.values())
    if is_unmet or (outcome and outcome.failed) or (choice and choice.comparison.lost):
        raise typer.Exit(1)


def _history(data_dir: str | None) -> "History":
    from foreman_daemon.core.case import Place
    from foreman_daemon.workspace.checkpoints.history import History
    from foreman_daemon.workspace.git import find_root

    try:
        cwd = os.getcwd()
    except FileNotFoundError:  # The user's shell stands in a folder that was among the losses.
        if not os.path.isabs(named := os.environ.get("PWD", "")):
            raise NotFound("the current folder is gone: go to one above it") from None
        cwd = os.path.realpath(named)
    return History(Place(cwd, find_root(cwd), os.path.realpath(os.path.expanduser("~")), Layout(data_dir).data_dir))
