"""What 1.x knew of a session's checks means the same once it is migrated."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from foreman_daemon.core.evidence import Result
from foreman_daemon.core.ledger import FailedTest, Ledger
from foreman_daemon.core.text import digest
from foreman_daemon.store.schema import prepare

FIXTURES = Path(__file__).parents[1] / "fixtures"
KEY = FailedTest(file="tests/test_a.py", name="test_a").key


def run(step, outcome, **more):
    return {"command": "pytest", "step": step, "at": float(step), "outcome": outcome, "selection": {}, **more}


def failure(step, **more):
    blank = {"file": "tests/test_a.py", "name": "test_a", "among": "", "scratch": False, "told": False}
    return blank | {"step": step, **more}


def known(*runs, failures=(), **more):
    return {"runs": runs, "failures": failures, **more}


@pytest.fixture
def migrated(tmp_path):
    """The ledger and the results of a session whose ledger was this."""

    def migrate(release="1.1.0", finishes="block", **ledger):
        shutil.copy(FIXTURES / release / "foremand.db", path := tmp_path / "foremand.db")
        own = "session = (SELECT id FROM sessions WHERE session_id = 'released')"
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(f"UPDATE session_parts SET state=? WHERE name='ledger' AND {own}", [json.dumps(ledger)])
            database.execute(f"UPDATE decisions SET action=? WHERE kind='finish' AND {own}", [finishes])
        prepare(path)
        with closing(sqlite3.connect(path)) as database:
            [(state,)] = database.execute(f"SELECT state FROM session_parts WHERE name='ledger' AND {own}")
            records = database.execute(f"SELECT record FROM results WHERE {own} ORDER BY at").fetchall()
        return Ledger.model_validate_json(state), [Result.model_validate_json(each) for (each,) in records]

    return migrate


def test_a_failure_on_stashed_code_is_not_the_agents(migrated):
    stashed = known(run(3, "failed"), failures=[failure(3)])
    ledger, results = migrated(results=stashed, set_aside=known(run(1, "passed")))
    assert [each.status for each in results] == ["passed"] and ledger.state() == "passing"


@pytest.mark.parametrize(
    ("told", "old", "expected"),
    [(True, [], (KEY,)), (False, [digest("test_a.py", "test_a", "")[:8]], (KEY,)), (False, [], ())],
)
def test_a_failure_that_was_told_or_is_older_is_no_news(migrated, told, old, expected):
    ledger, _ = migrated(results=known(run(3, "failed"), failures=[failure(3, told=told)]), old=old)
    assert ledger.told == ledger.shown == expected and ledger.state() == "1 failing: test_a"


@pytest.mark.parametrize(("action", "is_reported"), [("allow", True), ("inject_context", True), ("block", False)])
def test_only_a_finish_that_was_let_through_has_reported(migrated, action, is_reported):
    assert (migrated(finishes=action)[0].reported_at > 0) == is_reported


def test_a_failure_stays_with_its_own_run_among_those_of_one_step(migrated):
    runs = run(3, "failed", by=0), run(3, "failed", by=7, at=4), run(3, "passed", by=0, at=5, in_trial=True, passed=9)
    _, results = migrated(results=known(*runs, failures=[failure(3, by=0)], history=[run(1, "passed"), runs[2]]))
    found = [(each.at, len(each.faults), each.source, each.passed) for each in results]
    assert found == [(1, 0, "agent", None), (3, 1, "agent", None), (5, 0, "trial", 9)]


def test_a_check_keeps_its_scope_and_its_complaints(migrated):
    lint = {"kind": "lint", "tool": "ruff", "language": "python", "targets": ["a.py"], "missing": [], "in_build": False}
    _, [result] = migrated(checks=[run(2, "failed", complaints=[["a.py", "F401", "unused"]], **lint)])
    assert (result.scope.targets, result.faults) == (("a.py",), (("a.py", "F401: unused", False),))


def test_what_was_not_recorded_may_have_happened(migrated):
    ledger, _ = migrated("1.0.0", pending={"call": {"run": run(2, "unknown")}})
    assert ledger.deeds.unseen_at == ledger.maybe_tested_at > 0


def test_an_edit_of_an_earlier_job_is_not_this_ones(migrated):
    ledger, _ = migrated(deeds={}, results=known(changed={"/a.py": [1, 1.0], "/b.py": [2, 9e9]}))
    assert [path for path, edit in ledger.edits.items() if edit.token != edit.at_start] == ["/b.py"]
    assert ledger.deeds.unseen_at == ledger.maybe_tested_at == 0
