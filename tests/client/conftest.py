import pytest

from tests.support.machine import Machine


@pytest.fixture
def machine():
    """These tests start each daemon as a user's hook does."""
    with Machine() as made:
        yield made
