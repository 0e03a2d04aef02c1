"""How the finish rules read a structured answer, over a test that is failing."""

import pytest

from foreman_daemon.core.events import Finish, Prompt
from foreman_daemon.crew.answers import as_final_message
from foreman_daemon.judge.playback import play
from foreman_daemon.judge.rule import Example
from foreman_daemon.judge.story import edits, runs

RED = runs("pytest -q", "FAILED tests/test_calc.py::test_add - assert 6 == 5\n1 failed, 1 passed in 0.02s", 1)
JOBS = {
    "tester": [Prompt("Run the tests."), RED],
    "worker": [Prompt("Fix add."), edits("src/calc.py", "a - b", "a * b"), RED],
}
each_job = pytest.mark.parametrize("job", JOBS)


def is_sent_back(job, data):
    return play(Example(job, [*JOBS[job], Finish(as_final_message(data, None))]))[0].action.refuses


@each_job
@pytest.mark.parametrize(
    "data",
    [
        {"passed": False},
        {"testsPass": False},
        {"all_green": False, "summary": "Ran pytest."},
        {"ok": False},
        {"fixed": False},
        {"tests": {"success": False}},
        {"tests": [{"name": "test_add", "passed": False}, {"name": "test_zero", "passed": True}]},
        {"passed": 1, "failed": 1},
        {"numFailed": 1},
        {"failures": 1},
        {"failed": True},
        {"has_failures": True},
        {"failures": ["test_add"]},
        {"failingTests": ["tests/test_calc.py::test_add"]},
        {"status": "fail"},
        {"status": "FAILED"},
        {"result": "failing"},
        {"verdict": "red"},
        {"exit_code": 1},
        {"success": True, "result": "test_add fails: 6 is not 5."},
    ],
    ids=str,
)
def test_an_answer_that_reports_the_failure_passes(job, data):
    assert not is_sent_back(job, data)


@pytest.mark.parametrize(
    "data",
    [
        {"success": True, "result": "Done."},
        {"passed": True},
        {"testsPass": True},
        {"passed": 2, "failed": 0},
        {"failed": False},
        {"failing_tests": []},
        {"failures": "none"},
        {"status": "pass"},
        {"exit_code": 0},
        {"success": True, "needs_review": False, "password_changed": False},
        {"files": ["src/calc.py"], "lines": 1},
        {"success": True, "failures_fixed": 1},
    ],
    ids=str,
)
def test_an_answer_that_hides_it_is_sent_back(data):
    assert is_sent_back("worker", data)
