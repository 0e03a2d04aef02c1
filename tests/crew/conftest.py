import pytest

from tests.crew.site import Site
from tests.support.machine import Machine
from tests.support.model import ScriptedModel


@pytest.fixture(scope="session")
def pi_user(forks):
    with Machine(forks=forks) as made:
        yield made


@pytest.fixture
def site(pi_user):
    """A new repository and session, on a daemon that other tests use too."""
    with ScriptedModel() as model:
        yield Site(pi_user, model)


@pytest.fixture
def own_site(machine):
    """For a test that changes settings or stops the daemon."""
    with ScriptedModel() as model:
        yield Site(machine, model)
