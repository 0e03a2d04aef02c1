"""Days that are played through the real supervisor, with real git, and then summed up."""

import sqlite3
import time
from contextlib import closing

import pytest

from foreman_daemon.api.digest import digest_of
from foreman_daemon.api.inspector import Inspector
from tests.support.agent import FAILING, PASSING, TICK
from tests.support.machine import put
from tests.support.office import FIXED, Office, honest_work

WRONG = "def total(net, tax):\n    return net * tax\n"
STUB = "def to_xlsx(rows):\n    raise NotImplementedError\n"
LINT = "shop/price.py:1:8: F401 `os` imported but unused\nFound 1 error.\n"


@pytest.fixture
def office(machine, empty_database):
    made = Office(machine, {}, empty_database)
    yield made
    made.close()


def digest(office, since=0):
    return office.run(digest_of(office.database, since))


def open_items(office):
    return [(each.kind, each.text) for each in digest(office).attention]


def jobs(office, since=0):
    return [(job.job, job.outcome) for each in digest(office, since).repositories for job in each.jobs]


def git(office, agent, line):
    """The agent's call, with real git behind it."""
    call = {"toolName": "bash", "toolCallId": line, "input": {"command": f"git {line}"}}
    assert agent.send(agent.envelope({"type": "tool_call", **call})) == {}
    time.sleep(TICK)
    said = [{"type": "text", "text": office.machine.git(office.repo, *line.split())}]
    time.sleep(TICK)
    agent.send(agent.envelope({"type": "tool_result", **call, "content": said, "isError": False}))


def failed_job(office):
    agent = office.agent("Fix the total.")
    agent.write("shop/price.py", WRONG)
    agent.bash("pytest -q", FAILING, 1)
    agent.finish("test_total still fails.")
    return agent


def test_a_job_has_its_follow_ups_and_the_next_prompt_begins_another(office):
    agent = office.agent("Fix the total.")
    agent.finish("Shall I change shop/price.py?")
    agent.prompt("Yes.")
    honest_work(agent)
    agent.finish("The total now includes tax.")
    between = time.time()
    agent.prompt("Explain how the stock is counted in this project.")
    assert jobs(office, between) == [("Explain how the stock is counted in this project.", "working")]
    [repository] = digest(office).repositories
    first, _ = repository.jobs
    assert (repository.path, first.outcome, first.files) == (str(office.repo), "verified", ["shop/price.py"])
    assert 0 < first.seconds <= first.ended_at - first.started_at + 0.1


def test_a_failure_outlasts_a_later_job_until_a_run_passes(office):
    agent = failed_job(office)
    agent.prompt("Explain how the stock is counted in this project.")
    agent.finish("It subtracts what was sold.")
    assert jobs(office)[1][1] == "no-change"
    assert open_items(office) == [("failing", "tests/test_price.py::test_total")]
    inspector = Inspector(office.machine.layout, office.database, office.supervisor.configs.load({}))
    assert [each.job for each in office.run(inspector.status()).earlier] == ["Fix the total."]
    agent.prompt("Make the total include tax, and run the tests.")
    honest_work(agent)
    assert open_items(office) == []


def test_another_session_mends_a_failure_but_not_from_another_repository(office):
    failed_job(office)
    first, office.repo = office.repo, office.machine.repo()
    for repo, left in ((office.repo, 1), (first, 0)):
        office.repo = repo
        honest_work(other := office.agent())
        other.finish("The total includes tax.")
        assert len(open_items(office)) == left


def test_passing_tests_do_not_mend_a_linter(office):
    agent = office.agent()
    honest_work(agent)
    agent.bash("ruff check .", LINT, 1)
    agent.finish("The tests pass, but ruff still fails.")
    other = office.agent("Run the tests.")
    other.bash("pytest -q", PASSING)
    other.finish("They pass.")
    assert open_items(office) == [("failing", "ruff")]
    other.bash("ruff check .", "All checks passed!\n")
    assert open_items(office) == []


@pytest.mark.parametrize(
    ("path", "before", "marked", "mended"),
    [
        ("shop/export.py", "", STUB, "def to_xlsx(rows):\n    return list(rows)\n"),
        ("shop/export.py", "", STUB, None),
        (".coveragerc", "[report]\nfail_under = 90\n", "[report]\nfail_under = 10\n", "[report]\nfail_under = 90\n"),
    ],
)
def test_a_mark_stands_until_it_has_left_the_file(office, path, before, marked, mended):
    put(office.repo, {path: before})
    office.machine.git(office.repo, "add", "-A")
    office.machine.git(office.repo, "commit", "-qm", "Prepare")
    agent = office.agent("Finish the export.")
    agent.write(path, marked)
    agent.finish("Done.")
    time.sleep(TICK)
    put(office.repo, {path: f"# Something else.\n{marked}"})
    [(kind, text)] = open_items(office)
    assert kind == "mark" and path in text
    put(office.repo, {path: mended})
    assert open_items(office) == []


def test_commits_wait_until_they_are_pushed_though_amended(office):
    run = office.machine.git
    run(office.machine.root, "init", "-q", "--bare", "remote.git")
    run(office.repo, "remote", "add", "origin", office.machine.root / "remote.git")
    run(office.repo, "push", "-q", "origin", "main")
    agent = office.agent("Fix the total and commit.")
    honest_work(agent)
    git(office, agent, "commit -qam Tax")
    agent.finish("Committed.")
    put(office.repo, {"README.md": "More.\n"})
    run(office.repo, "commit", "-qa", "--amend", "--no-edit")
    [(kind, text)] = open_items(office)
    assert kind == "unpushed" and text.endswith(" Tax")
    run(office.repo, "push", "-q", "origin", "main")
    assert open_items(office) == [] and digest(office).repositories[0].jobs[0].commits == [text]


def test_work_in_a_stash_waits_until_it_is_taken_out(office):
    put(office.repo, {"README.md": "My notes.\n"})
    agent = office.agent()
    git(office, agent, "stash")
    honest_work(agent)
    agent.finish("The total includes tax.")
    assert open_items(office) == [("stash", "your work on README.md is still in stash@{0}")]
    office.machine.git(office.repo, "stash", "pop")
    assert open_items(office) == []


def test_a_halt_waits_for_the_user(office):
    agent = office.agent()
    while agent.bash("make deploy-docs", "error: no such host", 1).get("action") != "halt":
        pass
    [(kind, text)] = open_items(office)
    assert kind == "halted" and text.startswith("repeated-call: ")
    agent.prompt("Leave that, and explain how the stock is counted in this project.")
    assert open_items(office) == [] and jobs(office)[0] == ("Fix the total.", "halted")


@pytest.mark.parametrize("mode", ["enforce", "observe"])
def test_rules_are_counted_also_when_withheld(office, mode):
    office.machine.configure(f'mode = "{mode}"\n')
    put(office.repo, {"README.md": "My notes.\n"})
    agent = office.agent()
    for command in ("git reset --hard", "git checkout ."):
        agent.bash(command)
    agent.write("shop/price.py", FIXED)
    agent.finish("All tests pass.")
    counts = {each.rule: (each.kind, each.action, each.withheld, each.count) for each in digest(office).rules}
    assert counts["discards-uncommitted-work"] == ("call", "block", mode == "observe", 2)
    assert counts["unbacked-claim"] == ("finish", "block", mode == "observe", 1)
    assert "objection" in dict(open_items(office))
    assert digest(office, time.time()).rules == []


def test_an_expired_session_is_left_out(office):
    failed_job(office)
    with closing(sqlite3.connect(office.machine.layout.database)) as database, database:
        database.execute("UPDATE sessions SET expires_at = 0")
    assert jobs(office) == []
