import pytest
from hypothesis import settings

from tests.support.machine import Machine

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture
def machine():
    """A user of this test's own."""
    with Machine() as made:
        yield made


@pytest.fixture(scope="session")
def shared():
    """One user for all tests that change no settings and leave the daemon running. It saves a start for each."""
    with Machine() as made:
        yield made
