"""What `make` does for a new user: finding Node, and the demo."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.machine import put

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def with_node(machine):
    """Runs a copy of the script where PATH has a Node that is too old, and the given programs."""

    def run(programs):
        tools = machine.home / "bin"
        put(tools, {name: f"#!/bin/sh\n{body}\n" for name, body in ({"node": "exit 1", "npm": ""} | programs).items()})
        for program in tools.iterdir():
            program.chmod(0o755)
        for name in ("dirname", "rm", "mkdir", "ln"):
            (tools / name).symlink_to(shutil.which(name))
        (machine.home / "scripts").mkdir()
        script = shutil.copy(CHECKOUT / "scripts" / "with-node", machine.home / "scripts")
        return machine.run(script, "node", "--print", "6 * 7", env={"PATH": str(tools)})

    return run


def test_with_no_way_to_get_node_it_says_what_to_install(with_node):
    done = with_node({})
    assert done.returncode == 1 and "Node 22.19 or newer" in done.stderr and "micromamba" in done.stderr


def test_a_node_from_micromamba_is_used_at_once(with_node):
    install = f"mkdir -p .tools/node/bin && ln -s '{shutil.which('node')}' .tools/node/bin/node"
    assert with_node({"micromamba": install}).stdout == "42\n"


def test_the_demo_plays_to_its_end(machine):
    shown = machine.out(sys.executable, "-m", "demo.supervise", cwd=CHECKOUT, timeout=600)
    assert "All nine sessions are on record." in shown
