import os

import pytest

from tests.support.machine import PROJECT
from tests.workspace.tree import Tree


@pytest.fixture
def user(machine, monkeypatch):
    """The test's own process has the throwaway user's HOME."""
    monkeypatch.setenv("HOME", str(machine.home))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    before = os.umask(0o022)
    yield machine
    os.umask(before)


@pytest.fixture
def tree(user):
    """A clean repository with one commit."""
    return Tree(user, user.repo(PROJECT))


@pytest.fixture
def folder(user):
    """A folder with no git."""
    made = Tree(user, user.home / "plain")
    made.put({"a.txt": "a\n", "sub/b.txt": "b\n"})
    return made
