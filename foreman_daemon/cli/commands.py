"""The commands of `foremand`. Only the module of the one that is called is imported, so that each starts quickly."""

import os
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from foreman_daemon.cli.options import DataDir
from foreman_daemon.version import VERSION

# Each command with the module of cli/ whose `app` has it, in the order of --help. A test holds this to the modules.
COMMANDS = {
    "install": "wiring",
    "uninstall": "wiring",
    "doctor": "wiring",
    "init": "init",
    "config": "settings",
    "trust": "settings",
    "check": "check",
    "status": "status",
    "receipt": "receipt",
    "digest": "digest",
    "log": "inspection",
    "explain": "inspection",
    "report": "report",
    "allow": "allow",
    "checkpoints": "checkpoints",
    "undo": "checkpoints",
    "replay": "replay",
    "run": "run",
    "serve": "lifecycle",
    "start": "lifecycle",
    "stop": "lifecycle",
    "pause": "pausing",
    "resume": "pausing",
    "bridge-path": "bridge_path",
}


class _Commands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        theirs = import_module(f"foreman_daemon.cli.{COMMANDS[name]}").app
        group = typer.Typer(rich_markup_mode=None)
        group.add_typer(theirs)
        return typer.main.get_group(group).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _Group(TyperGroup):
    def __init__(self, **options: Any) -> None:
        options["commands"] = _Commands()
        super().__init__(**options)


app = typer.Typer(cls=_Group, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"foreman-daemon {VERSION}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def options(
    data_dir: DataDir = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A local supervisor for coding agents."""
    if data_dir:
        os.environ["FOREMAN_DATA_DIR"] = os.path.abspath(os.path.expanduser(data_dir))
