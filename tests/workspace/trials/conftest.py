import os
import tempfile

import pytest

from tests.support.office import Office


@pytest.fixture
def office(machine, empty_database, monkeypatch):
    (machine.root / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(machine.root / "tmp"))
    made = Office(machine, {"PYTHONDONTWRITEBYTECODE": "1"}, empty_database)
    yield made
    made.close()
    assert not os.listdir(machine.root / "tmp")
