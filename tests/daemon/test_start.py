"""Imports are nearly all of the day's first wait, so what the first hook needs is held here."""

import sys

from tests.support.machine import put

FIRST_HOOK = """
import asyncio, json, sys
from pathlib import Path
import foreman_daemon.daemon.server
from foreman_daemon.client.layout import Layout
from foreman_daemon.store.database import Database
from foreman_daemon.supervisor.identity import Delivery
from foreman_daemon.supervisor.supervisor import Supervisor

async def main():
    event = {"type": "tool_call", "toolName": "bash", "input": {"command": "ls"}}
    body = json.dumps({"session_id": "s", "cwd": str(Path.cwd()), "event": event}).encode()
    async with Database(Path(Layout().database)) as database:
        assert await Supervisor(Layout(), database, 0).hook("pi", body, {}, Delivery()) == b"{}"

asyncio.run(main())
print(*sys.modules)
"""
LATER = "fastapi anyio sqlalchemy alembic httpx ruamel jinja2 rich typer ast_grep_py regex tenacity truststore"
OURS_LATER = "foreman_daemon.crew.engine foreman_daemon.crew.records foreman_daemon.advisors.panel"


def test_the_first_hook_loads_nothing_large_that_it_does_not_use(machine, empty_database):
    put(machine.data, {"foremand.db": empty_database.read_bytes()})
    loaded = set(machine.out(sys.executable, "-c", FIRST_HOOK, cwd=machine.repo()).split())
    assert "tree_sitter_bash" in loaded and not loaded & {*LATER.split(), *OURS_LATER.split()}
