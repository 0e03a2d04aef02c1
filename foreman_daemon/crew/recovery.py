"""At the daemon's start: ends what its predecessor left running, and says so in each turn."""

import asyncio
import shutil
from pathlib import Path

from foreman_daemon.client.layout import Layout
from foreman_daemon.core.events import SessionKey
from foreman_daemon.crew.launch import mark_prefix
from foreman_daemon.crew.records import Mail, Record
from foreman_daemon.crew.tree import Forest
from foreman_daemon.hosts.lineage import MARK_VARIABLE
from foreman_daemon.store import crew as store
from foreman_daemon.store.database import Database
from foreman_daemon.workspace.processes import kill_marked

SCRATCH = "crew"  # In the data directory. Each running turn has a folder there.
CRASHED = "The daemon died during this turn."


async def recover(layout: Layout, database: Database) -> None:
    scratch = Path(layout.data_dir, SCRATCH)
    keys = await store.running_trees(database)
    if keys or any(scratch.glob("*")):
        await asyncio.to_thread(kill_marked, MARK_VARIABLE, mark_prefix(layout.data_dir))
        shutil.rmtree(scratch, ignore_errors=True)
    for key in keys:
        await _interrupt(database, key)


async def _interrupt(database: Database, key: SessionKey) -> None:
    async with Forest(database).hold(key) as tree:
        changed: list[Record] = []
        for turn in tree.turns.values():
            if turn.status == "running":
                agent = tree.agents[turn.agent_id]
                agent.status = turn.status = "interrupted"
                turn.outcome, turn.error = "broken", CRASHED
                tree.mail.append(Mail(source=agent.id, destination=agent.parent_id, turn_id=turn.id))
                changed += [agent, turn, tree.mail[-1]]
        await tree.save(*changed)
