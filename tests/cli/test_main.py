import pkgutil
from importlib import import_module

import typer

from foreman_daemon import cli
from foreman_daemon.cli.commands import COMMANDS, app


def test_the_table_names_every_command_of_every_module():
    found = {}
    for module in pkgutil.iter_modules(cli.__path__):
        theirs = getattr(import_module(f"{cli.__name__}.{module.name}"), "app", None)
        if theirs and theirs is not app:
            found |= dict.fromkeys(typer.main.get_group(theirs).commands, module.name)
    assert found == COMMANDS


def test_help_lists_them_and_a_slip_gets_a_suggestion(shared):
    listed = shared.out("foremand", "--help").partition("Commands:")[2]
    assert [line.split()[0] for line in listed.strip().splitlines()] == list(COMMANDS)
    assert "Did you mean 'status'" in shared.run("foremand", "statsu").stderr
