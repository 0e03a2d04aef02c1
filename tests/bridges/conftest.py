import pytest

from tests.support.model import ScriptedModel
from tests.support.pi import Pi
from tests.support.stand_in import StandIn


@pytest.fixture
def model():
    with ScriptedModel() as made:
        yield made


@pytest.fixture
def repo(machine):
    return machine.repo()


@pytest.fixture
def pi(machine, model):
    return Pi(machine, model)


@pytest.fixture
def stand_in(machine):
    machine.layout.prepare()
    with StandIn(machine.layout.socket) as made:
        yield made
