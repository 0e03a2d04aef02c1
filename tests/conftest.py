import os

import pytest
from hypothesis import HealthCheck, settings

from foreman_daemon.store.schema import prepare
from tests.support.forks import Forks
from tests.support.machine import Machine

EXAMPLES = 3000 if os.environ.get("SOAK") else 100
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=EXAMPLES,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def forks():
    with Forks() as made:
        yield made


@pytest.fixture
def machine(forks):
    """A user of this test's own."""
    with Machine(forks=forks) as made:
        yield made


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    prepare(path := tmp_path_factory.mktemp("store") / "empty.db")
    return path


@pytest.fixture(scope="session")
def shared(forks):
    """One user for all tests that change no settings and leave the daemon running. It saves a start for each."""
    with Machine(forks=forks) as made:
        yield made


SLOW_FIXTURES = {"machine", "shared", "api", "one_world", "pi_user", "user", "wheel", "installed", "databases"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")
