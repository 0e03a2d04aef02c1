"""The required checks that a session keeps for its job."""

import json

from foreman_daemon.core.events import SessionKey
from foreman_daemon.store import sessions

RULES = {"AGENTS.md": "Always run `make lint`.\n", "web/AGENTS.md": "Run `npm test` before each commit.\n"}


def kept(world, agent):
    session = world.run(sessions.find(world.database, SessionKey("pi", agent.id))).session
    return [(each.command, each.source, each.folder) for each in session.instructions.requirements]


def test_they_come_from_the_files_and_the_prompt(world):
    world.commit(RULES)
    agent = world.agent("Fix the total. Run `mypy shop` before you finish.")
    of_files = [("make lint", "AGENTS.md", ""), ("npm test", "web/AGENTS.md", "web")]
    assert kept(world, agent) == [*of_files, ("mypy shop", "prompt", "")]
    agent.finish("Done.")
    agent.prompt("Add a discount to the basket.")
    assert kept(world, agent) == of_files


def test_a_waiver_lasts_for_its_job(world):
    world.commit({"AGENTS.md": RULES["AGENTS.md"]})
    agent = world.agent("Fix the total. Skip the lint.")
    agent.finish("Shall I go on?")
    agent.prompt("Yes.")
    assert kept(world, agent) == []
    agent.finish("Done.")
    agent.prompt("Add a discount to the basket.")
    assert kept(world, agent) == [("make lint", "AGENTS.md", "")]


def test_config_lists_them(world):
    world.commit(RULES)
    listed = json.loads(world.machine.out("foremand", "config", "--json", cwd=world.repo))["requirements"]
    assert [(each["key"], each["file"], each["line"]) for each in listed] == [
        ("run make lint before a finish", "AGENTS.md", 1),
        ("run npm test before a commit in web/", "web/AGENTS.md", 1),
    ]
