import pytest

from foreman_daemon.store.schema import prepare
from tests.judge.guard.world import World
from tests.support.machine import Machine


@pytest.fixture(scope="session")
def one_world(tmp_path_factory):
    database = tmp_path_factory.mktemp("guard") / "empty.db"
    prepare(database)
    with Machine() as machine:
        world = World(machine, database)
        yield world
        world.close()


@pytest.fixture
def world(one_world):
    """A clean repository of this test's own, pushed to a local origin."""
    one_world.new_repository()
    yield one_world
    one_world.machine.configure("")
    assert not one_world.crashes
