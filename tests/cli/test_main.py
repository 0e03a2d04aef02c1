"""What each command imports is most of its time, so the lists are held here."""

import pkgutil
import sys
from importlib import import_module

import pytest
import typer

from foreman_daemon import cli
from foreman_daemon.cli.commands import COMMANDS
from tests.support.machine import BIN

HEAVY = {"pydantic", "sqlalchemy", "fastapi", "asyncio", "jinja2", "httpx"}
EVERY_COMMAND = {"cli", "cli.main", "cli.terminal", "core", "core.errors", "version"}
TO_THE_DAEMON = {"client", "client.layout", "client.wire", "cli.common"}
PARSED = "cli.commands cli.options"


def test_the_table_names_every_command_of_every_module():
    found = {}
    for module in pkgutil.iter_modules(cli.__path__):
        app = getattr(import_module(f"{cli.__name__}.{module.name}"), "app", None)
        if app and module.name != "commands":
            found |= dict.fromkeys(typer.main.get_group(app).commands, module.name)
    assert found == COMMANDS


def test_help_lists_them_and_a_slip_gets_a_suggestion(shared):
    listed = shared.out("foremand", "--help").partition("Commands:")[2]
    assert [line.split()[0] for line in listed.strip().splitlines()] == list(COMMANDS)
    assert "Did you mean 'status'" in shared.run("foremand", "statsu").stderr


@pytest.mark.parametrize(
    ("command", "own"),
    [
        ("run Look.", "cli.job client.pauses"),
        ("run --agent nobody Look.", f"{PARSED} cli.run cli.job client.pauses"),
        (
            "status",
            f"{PARSED} cli.status cli.records cli.wording cli.screens cli.screens.console cli.screens.status "
            "client.launch client.pauses",
        ),
    ],
)
def test_a_command_imports_only_what_it_uses(shared, command, own):
    shared.api()
    lines = shared.run(sys.executable, "-v", BIN / "foremand", *command.split()).stderr.splitlines()
    imported = {line.split("'")[1] for line in lines if line.startswith("import '")}
    ours = {name.partition(".")[2] for name in imported if name.startswith("foreman_daemon.")}
    assert ours == EVERY_COMMAND | TO_THE_DAEMON | set(own.split())
    assert not imported & HEAVY
