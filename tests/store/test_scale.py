"""Counts SQLite's own steps, so that a query that begins to scan the history fails here."""

import time
from pathlib import Path

import pytest

from foreman_daemon.api.digest import digest_of
from foreman_daemon.api.inspector import LOOK_BACK_PROMPTS, Inspector
from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import ConfigSource
from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.verdict import Action
from foreman_daemon.store import browsing, crew
from foreman_daemon.store.database import Database, connect
from foreman_daemon.store.views import DecisionFilter
from tests.cli.seeding import History

QUESTIONS = {
    "recent sessions": lambda database: browsing.recent_sessions(database, 10),
    "one session": lambda database: browsing.recent_sessions(database, 10, name="first", exact=True),
    "last objection": lambda database: browsing.last_objections(database, [1, 2]),
    **{
        str(selection): lambda database, s=selection: browsing.decisions_before(database, s, browsing.LAST_ID, 10)
        for selection in (
            DecisionFilter(),
            DecisionFilter(brief=True),
            DecisionFilter(session="fir"),
            DecisionFilter(session="busy"),
            DecisionFilter(session="busy", client="pi"),
            DecisionFilter(client="pi"),
            DecisionFilter(rule="rare"),
            DecisionFilter(action=Action.BLOCK),
            DecisionFilter(objections=True),
            DecisionFilter(objections=True, session="busy"),
        )
    },
}


@pytest.fixture(scope="module")
def databases(tmp_path_factory):
    made = []
    for size in (30, 1500):
        layout = Layout(str(tmp_path_factory.mktemp("scale")))
        with History(layout) as history:
            history.decision(history.session("first"), action="block", rules=["rare"])
            busy = history.session("busy")
            for number in range(size):
                history.decision(history.session(f"other-{number}"))
                history.decision(busy)
        made.append(Path(layout.database))
    return made


async def steps(path, question):
    taken = []

    def counting(path):
        connection = connect(path)
        connection.set_progress_handler(lambda: taken.append(1), 10)
        return connection

    async with Database(path, counting) as database:
        await question(database)
    return len(taken)


@pytest.mark.parametrize("name", QUESTIONS)
async def test_fifty_times_the_history_costs_no_more(databases, name):
    small, large = [await steps(path, QUESTIONS[name]) for path in databases]
    assert 0 < large <= small * 1.25


def long_session(folder, jobs, numbered=True):
    """A job every ten seconds until now. Each has a follow-up, unless it is stored as by 1.0.0."""
    layout = Layout(str(folder / str(jobs)))
    with History(layout) as history:
        session = history.session("long", jobs=jobs, started_at=0)
        for job in range(1, jobs + 1):
            age, number = 10 * (jobs - job), job if numbered else 0
            history.decision(session, f"Job {jobs - job}.", kind="prompt", age=age + 9, job=number)
            for later in (8, 7) if numbered else ():
                history.decision(session, "Go on.", kind="prompt", age=age + later, job=number)
            history.decision(session, age=age + 6, job=number)
            history.decision(session, "Done.", kind="finish", age=age, job=number)
    return Path(layout.database)


@pytest.mark.parametrize("numbered", [True, False])
async def test_a_digest_reads_the_jobs_of_its_time_whole_and_no_others(tmp_path, numbered):
    costs = []
    for jobs in (10, 500):
        path, since = long_session(tmp_path, jobs, numbered), time.time() - 25

        async def question(database, since=since):
            [repository] = (await digest_of(database, since)).repositories
            assert [job.job for job in repository.jobs] == ["Job 2.", "Job 1.", "Job 0."]

        costs.append(await steps(path, question))
    assert 0 < costs[1] <= costs[0] * 1.25


async def test_status_reads_only_the_latest_jobs(tmp_path):
    def question(database):
        layout = Layout(str(database.path.parent))
        return Inspector(layout, database, ConfigSource(layout.data_dir).load({})).status()

    small, large = [await steps(long_session(tmp_path, LOOK_BACK_PROMPTS * n), question) for n in (1, 5)]
    assert LOOK_BACK_PROMPTS < large <= small * 1.25


async def test_the_latest_agents_come_with_their_families_and_running_ones_first(databases):
    first, second = SessionKey("pi", "first"), SessionKey("pi", "second")
    ids = ["busy", "old", "a", "a-b", "a.x", "a.y", "a.x.z"]
    async with Database(databases[0]) as database:
        await database.commit(crew.put(crew.agents, first, id, ids.index(id), id == "busy", "{}") for id in ids)
        await database.commit([crew.put(crew.agents, second, "a", 99, False, "{}")])
        assert [row["id"] for row in await crew.latest_agents(database, 3, 1)] == ["busy", "a", "a.x", "a.y", "a.x.z"]
        assert [row["session_id"] for row in await crew.latest_agents(database, 2, 2)] == ["first", "second"]
