import asyncio
import json
import signal
from pathlib import Path

from foreman_daemon.api.stream import BATCH, decision_events
from foreman_daemon.store.database import Database
from foreman_daemon.store.views import DecisionFilter
from foreman_daemon.supervisor.feed import Feed
from tests.cli.running import Running
from tests.cli.seeding import History
from tests.support.agent import Agent


def subscribe(machine, route="/v1/events", **headers):
    connection = machine.api()
    connection.request("GET", route, headers={name.replace("_", "-"): value for name, value in headers.items()})
    stream = connection.getresponse()
    assert stream.getheader("content-type").startswith("text/event-stream")
    return stream


def next_decision(stream):
    return next(json.loads(line.removeprefix(b"data:")) for line in stream if line.startswith(b"data:"))


def test_events_are_new_decisions_and_resume_after_the_last_id(shared):
    agent = Agent(shared.api().hook, shared.home)
    agent.prompt("Before.")
    stream = subscribe(shared, f"/v1/events?session={agent.id}")
    Agent(agent.send, shared.home).prompt("Another session.")
    agent.prompt("First.")
    first = next_decision(stream)
    agent.prompt("Missed.")
    resumed = subscribe(shared, f"/v1/events?session={agent.id}", last_event_id=first["id"])
    assert (first["summary"], next_decision(resumed)["summary"]) == ("First.", "Missed.")


def test_a_reader_that_stalls_holds_up_no_hook_and_loses_nothing(machine):
    with History(machine.layout) as history:
        session = history.session("earlier")
        for _ in range(3000):  # Far more than a socket's buffers hold.
            history.decision(session, "x" * 1000)
    stalled = subscribe(machine, last_event_id="0")
    agent = Agent(machine.api().hook, machine.home)
    for number in range(20):
        assert agent.prompt(f"Prompt {number}.") == {}
    assert [int(next_decision(stalled)["id"]) for _ in range(3020)] == list(range(1, 3021))
    machine.out("foremand", "stop")
    assert b"data:" not in stalled.read()  # It ends cleanly: a broken stream would raise.


async def test_a_burst_is_read_in_a_few_queries(machine):
    with History(machine.layout) as history:
        session = history.session("busy")
        total = max(history.decision(session) for _ in range(2 * BATCH + 1))
    feed = Feed()

    async def publish():
        for number in range(1, total + 1):
            feed.publish(number)
            await asyncio.sleep(0)

    async with Database(Path(machine.layout.database)) as database:
        publishing, batches = asyncio.create_task(publish()), []
        async for chunk in decision_events(database, feed, DecisionFilter(), 0):
            batches.append(chunk.count("event: decision"))
            if sum(batches) == total:
                feed.close()
        await publishing
    assert len(batches) < 20


def test_follow_and_watch_wait_for_a_daemon_and_survive_its_restart(machine):
    agent = Agent(machine.hook, machine.home)
    with (
        Running(machine, "foremand", "log", "--follow", "--json") as log,
        Running(machine, "foremand", "status", "--watch", terminal=True) as watch,
    ):
        watch.wait_for("not running")
        assert not machine.data.exists()
        for text in ("One\u2028line.", "After a restart."):
            agent.prompt(text)
            log.wait_for(json.dumps(text))
            watch.wait_for(text[:3])
            machine.out("foremand", "stop")
        for running in (log, watch):
            running.process.send_signal(signal.SIGINT)
        assert [json.loads(line)["id"] for line in log.rest().splitlines()] == ["1", "2"]
        assert "\x1b[?1049l" in watch.rest()  # The terminal is given back.
        assert log.ending() == watch.ending() == (0, "")


def test_follow_ends_quietly_when_its_reader_leaves(shared):
    agent = Agent(shared.api().hook, shared.home)
    agent.prompt("Hello.")
    with Running(shared, "foremand", "log", "-f", "--session", agent.id) as log:
        log.wait_for("Hello.\n")
        log.hang_up()
        assert log.ending() == (0, "")
