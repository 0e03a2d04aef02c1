import pytest

from tests.support.decisions import Decisions
from tests.support.office import STOCK, Office


@pytest.fixture
def mock():
    with Decisions() as server:
        yield server


@pytest.fixture
def office(machine, mock, empty_database):
    made = Office(machine, mock.variables, empty_database)
    yield made
    made.close()


@pytest.fixture
def guarded(office, mock):
    """An office in which every job is routed to a stop responsibility."""
    office.machine.configure(STOCK)
    mock.scores["house.stock"] = 0.9
    return office
