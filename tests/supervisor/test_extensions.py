"""The example extension and some broken ones, installed into a virtualenv and run by a real daemon."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.agent import Agent
from tests.support.decisions import Decisions
from tests.support.machine import BIN, Machine, put

CHECKOUT = Path(__file__).parents[2]
BROKEN = """
import os, re
from foreman_daemon.extensions import Extension, ExtensionRule

def with_rule(check):
    return lambda table: Extension([ExtensionRule("rule", ["call"], check, "Stop.")])

raises = with_rule(lambda event: print("noise") or 1 / 0)
exits = with_rule(lambda event: os._exit(3))
spins = with_rule(lambda event: re.match("(a+)+$", "a" * 99 + "b"))
unsound = lambda table: Extension(responsibilities={"x.y": {"checks": {"c": {"min_threshold": 7}}}})
"""
FAULTS = {
    "absent": "not installed",
    "raises": "ZeroDivisionError",
    "exits": "its process ended",
    "spins": "no answer in 2 s",
    "unsound": "min_threshold",
    "unwritten": "AttributeError",
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The bin folder of a virtualenv that borrows this one's packages."""
    prefix = tmp_path_factory.mktemp("extended")
    venv.create(prefix, symlinks=True)
    entries = "".join(f"{name} = broken:{name}\n" for name in list(FAULTS)[1:])
    site = {
        "borrowed.pth": f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})",
        "broken.py": BROKEN,
        "broken-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: broken\nVersion: 1\n",
        "broken-1.dist-info/entry_points.txt": f"[foreman_daemon.extensions]\n{entries}",
    }
    put(next(prefix.glob("lib/*/site-packages")), site)
    pip = [sys.executable, "-m", "pip", "--python", prefix, "install", "--quiet"]
    subprocess.run([*pip, CHECKOUT / "docs/examples/house-rules"], check=True)
    for name, module in (("foreman", "shim"), ("foremand", "cli.main")):
        put(prefix, {f"bin/{name}": f"#!{prefix}/bin/python\nfrom foreman_daemon.{module} import main\nmain()\n"})
        (prefix / "bin" / name).chmod(0o755)
    return prefix / "bin"


@pytest.fixture
def user(installed):
    with Machine(bin=f"{installed}:{BIN}") as machine:
        yield machine


def at_work(user, settings):
    user.configure(settings)
    agent = Agent(user.hook, user.repo())
    agent.greeting = agent.prompt("Add a helper.")
    return agent


def test_its_rules_get_its_table_and_obey_levels(user):
    agent = at_work(user, '[extensions.house]\nchangelog = "NEWS.md"\n')
    refusal = agent.bash("cd shop && sudo pip install requests")
    assert refusal["rule"] == "house-uv-only" and "Use `uv add`" in refusal["reason"]
    assert agent.bash("echo pip install requests") == {}
    agent.write("src/helper.py", "x = 1\n")
    assert "NEWS.md has not" in agent.finish("I added it.")["reason"]
    assert agent.finish("I added it.\nUnresolved: house-changelog") == {}
    assert user.status()["problems"] == []
    user.configure('[rules]\nhouse-uv-only = "off"\nhouse-typo = "off"\n[extensions.house]\n')
    assert agent.bash("pip install requests") == {}
    assert "house-typo" in user.status()["problems"][0]
    user.configure("")
    assert agent.bash("pip install requests") == {}


def test_its_responsibility_is_asked_as_the_user_adjusts_it(user):
    with Decisions() as model:
        user.env |= model.variables
        model.scores["helpful"] = 0.7
        adjusted = '[hooks.responsibilities."house.errors"]\nchecks.helpful.min_threshold = 0.8\n'
        agent = at_work(user, f"[extensions.house]\n{adjusted}")
        assert "says what to do next" in agent.greeting["reason"]
        assert "helpful scored 0.7; it needs 0.8" in agent.finish("Done.")["reason"]
        assert user.status()["problems"] == []


def test_broken_ones_are_named_and_take_nothing_else_down(user):
    agent = at_work(user, "".join(f"[extensions.{name}]\n" for name in [*FAULTS, "house"]))
    assert agent.bash("ls") == {}
    assert agent.bash("pip install x")["rule"] == "house-uv-only"
    assert agent.bash("npm publish")["rule"] == "publishes"
    doctor = " ".join(user.run("foremand", "doctor").stdout.split())
    user.out("foremand", "stop")
    problems = dict(zip(FAULTS, user.status()["problems"], strict=True))
    assert [name for name, fault in FAULTS.items() if fault not in problems[name] or fault not in doctor] == []


def test_a_responsibility_that_no_extension_supplies_is_named(machine):
    machine.configure('[extensions.acme]\n[hooks.responsibilities."acme.scan"]\nsettings.depth = 2\n')
    missing, stray = machine.status()["problems"]
    assert "extensions.acme: it is not installed" in missing and '"acme.scan" is not honoured' in stray
