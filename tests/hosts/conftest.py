import os
import shutil
from contextlib import ExitStack

import pytest
from typer.testing import CliRunner

from foreman_daemon.cli.commands import app
from tests.hosts.provision import PROGRAMS
from tests.hosts.real import Codex, DeepAgents
from tests.hosts.session import Native, edit
from tests.support.office import Office


@pytest.fixture
def bare(machine):
    """A machine on which no host is found, whatever this one has installed."""
    folder = machine.home / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    machine.env["PATH"] = f"{machine.env['PATH'].partition(':')[0]}:{folder}"
    return machine


@pytest.fixture
def foremand(bare, monkeypatch):
    """Runs a command in this process, with the bare machine's environment."""

    def run(*words, status=0, cwd=None):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", dict(bare.env))
            patch.chdir(cwd or bare.home)
            done = CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return run


@pytest.fixture
def office(machine, empty_database):
    opened = Office(machine, {}, empty_database)
    yield opened
    opened.close()


@pytest.fixture
def dirty(office):
    edit(office.repo, {"README.md": "Mine.\n"})
    return lambda client="claude", **variables: Native(office, client, **variables).prompt("Get the branch working.")


@pytest.fixture
def start(machine):
    with ExitStack() as models:

        def started(kind, trust=True, install=True):
            if kind is DeepAgents and not PROGRAMS["dcode"].exists():
                pytest.skip("Deep Agents could not be installed here")
            host = kind(machine, models.enter_context(kind.dialect()))
            if install:
                machine.out("foremand", "install", host.client)
            if kind is Codex and trust:
                host.trust_hooks()
            return host

        yield started
