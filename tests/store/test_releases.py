"""What each release stored still opens, whole."""

import json
import shutil
from pathlib import Path

import pytest
from sqlalchemy import select

from foreman_daemon.store import results, tables, watches
from foreman_daemon.store.read_only import read_only
from foreman_daemon.version import VERSION

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASES = sorted({VERSION, *(path.parent.name for path in FIXTURES.glob("*/foremand.db"))})


@pytest.mark.parametrize("release", RELEASES)
def test_its_database_opens(machine, release):
    kept = json.loads((FIXTURES / release / "answers.json").read_text())
    machine.configure("[crew]\nretention_days = 36500\n")
    shutil.copy(FIXTURES / release / "foremand.db", machine.layout.database)
    api = machine.api()

    for number in range(1, kept["decisions"] + 1):
        assert api.get(f"/v1/decisions/{number}")["id"] == str(number)
    assert "shop/stock.py" in machine.out("foremand", "explain", kept["refusal"]["decision_id"])
    session = api.get("/v1/sessions/released")
    assert "test_total" in session["tests"] and session["budget"]["session"]["requests"] > 0
    scout = api.get(f"/v1/agents?session_id={kept['parent']}&agent_id=scout")["agent"]
    assert scout["latest_result"]["output"] == "The scout's report."

    assert machine.shim(kept["finish"]).stdout == kept["answer"]
    assert machine.hook(kept["finish"] | {"event_id": "another"})["action"] == "halt"


@pytest.mark.parametrize("release", [each for each in RELEASES if not each.startswith("1.")])
async def test_its_results_and_watches_open(tmp_path, release):
    kept = json.loads((FIXTURES / release / "answers.json").read_text())
    shutil.copy(FIXTURES / release / "foremand.db", path := tmp_path / "foremand.db")
    async with read_only(path) as database:
        [watch] = await watches.stored(database)
        repositories = await database.rows(select(tables.results.c.repository).distinct())
        found = [each for row in repositories for each in await results.since(database, row["repository"], 0)]
    assert len(found) == kept["results"]
    assert {(each.source, each.status) for each in found} == {
        ("agent", "failed"),
        ("agent", "passed"),
        ("ci", "failed"),
    }
    (late,) = (each for each in found if each.source == "ci")
    assert (watch.branch, watch.version.id) == ("main", late.version.id) and late.faults[0].name == "e2e"
