"""What each command imports is most of its time, so the lists are held here."""

import pkgutil
import sys
from importlib import import_module
from unittest import mock

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon import cli
from foreman_daemon.cli.commands import COMMANDS, app
from foreman_daemon.cli.job import plain_arguments
from tests.support.machine import BIN

HEAVY = {"pydantic", "sqlalchemy", "fastapi", "asyncio", "jinja2", "httpx"}
EVERY_COMMAND = {"cli", "cli.main", "cli.terminal", "core", "core.controls", "core.errors", "version"}
TO_THE_DAEMON = {"client", "client.layout", "client.wire", "cli.common"}
PARSED = "cli.commands cli.options"


def test_the_table_names_every_command_of_every_module():
    found = {}
    for module in pkgutil.iter_modules(cli.__path__):
        theirs = getattr(import_module(f"{cli.__name__}.{module.name}"), "app", None)
        if theirs and module.name != "commands":
            found |= dict.fromkeys(typer.main.get_group(theirs).commands, module.name)
    assert found == COMMANDS


def test_help_lists_them_and_a_slip_gets_a_suggestion(shared):
    listed = shared.out("foremand", "--help").partition("Commands:")[2]
    assert [line.split()[0] for line in listed.strip().splitlines()] == list(COMMANDS)
    assert "Did you mean 'status'" in shared.run("foremand", "statsu").stderr


@pytest.mark.parametrize(
    ("command", "own"),
    [
        ("run --agent nobody --json Look.", "cli.job client.pauses"),
        ("run --agent nobody -Look.", f"{PARSED} cli.run cli.job client.pauses"),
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


RUN = typer.main.get_group(app).commands["run"]
OPTIONS = [each for each in RUN.params if each.name != "task"]
ODD = ["--", "-", "-h", "-x y", "--help", "--js", "--mod", "--json=1", "--model=a=b", "--model=", "", "Verified"]


def as_typer_reads(words):
    with mock.patch("foreman_daemon.cli.run.run_job", autospec=True, return_value=0) as job, pytest.raises(typer.Exit):
        RUN.invoke(RUN.make_context("run", list(words)))
    return dict(zip(["task", "require", "data_dir", "as_json"], job.call_args.args, strict=True)) | job.call_args.kwargs


def given_in(arguments):
    return {name: value for name, value in arguments.items() if value is not None}


def test_every_option_of_run_is_read_without_typer():
    words = [word for each in OPTIONS for word in (each.opts[:1] if each.is_flag else [each.opts[0], "verified"])]
    assert plain_arguments([*words, "Look."]) == as_typer_reads([*words, "Look."])


@given(st.lists(st.sampled_from([*(each.opts[0] for each in OPTIONS), *ODD, *["verified", "Look."] * 4]), max_size=5))
def test_what_is_read_without_typer_is_read_as_typer_would(words):
    plain = plain_arguments(words)
    assert plain is None or plain == given_in(as_typer_reads(words))
