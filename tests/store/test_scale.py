"""Counts SQLite's own steps, so that a query that begins to scan the history fails here."""

from pathlib import Path

import pytest

from foreman_daemon.client.layout import Layout
from foreman_daemon.core.verdict import Action
from foreman_daemon.store import browsing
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
