"""Builds the tree of a rule's example as a real repository, and gathers the example's facts from it.

The real supervisor is shown the story. No command of the story is run: only its edits are made.
"""

import asyncio
import os
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from foreman_daemon.client.layout import Layout
from foreman_daemon.core.bans import PROMPT_SOURCE
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Edit, Envelope, Event, Prompt, SessionKey, ToolResult
from foreman_daemon.core.instructions import InstructionsFound
from foreman_daemon.judge.guard.facts import INSTRUCTIONS
from foreman_daemon.judge.playback import events_of
from foreman_daemon.judge.rule import Example, Tree
from foreman_daemon.judge.story import writes
from foreman_daemon.store.database import Database
from foreman_daemon.store.schema import prepare
from foreman_daemon.supervisor.facts import PROVIDERS
from foreman_daemon.supervisor.supervisor import Supervisor

TICK = 0.02  # Keeps a file's time clearly inside or outside a call.
START = {"calc.py": "def add(a, b):\n    return a - b\n", "notes.md": "# Notes\n", ".gitignore": ".env\nbuild/\n"}
_WHO = {"NAME": "me", "EMAIL": "me@example.invalid", "DATE": "2020-01-01T00:00:00Z"}  # So that hashes stay the same.
_GIT = {f"GIT_{role}_{name}": value for role in ("AUTHOR", "COMMITTER") for name, value in _WHO.items()}


class _Witness(Supervisor):
    case: Case

    async def _record(self, stored: Any, arrival: Any, case: Case, *rest: Any) -> Any:  # type: ignore[override]
        self.case = case
        return await super()._record(stored, arrival, case, *rest)


def in_its_tree(example: Example) -> Example:
    """The same story, with the place and the facts that its tree gives. It can then be played with no tree."""
    if example.tree is None:
        return example
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        _build(example.tree, home)
        case = asyncio.run(_last_case(example.tree, events_of(example), home))
    facts = {provider.fact: case.fact(provider.fact) for provider in PROVIDERS}
    found = {
        INSTRUCTIONS: InstructionsFound(
            tuple(b for b in case.session.instructions.bans if b.ban.source != PROMPT_SOURCE)
        )
    }
    return replace(example, facts={**facts, **example.facts}, prompt_facts=found, place=case.place, tree=None)


def _build(tree: Tree, home: Path) -> None:
    first = ["init -qb main --template=", "add -A", "commit -qm Start", "remote add origin .git/origin"]
    pushed = ["update-ref refs/remotes/origin/main HEAD"]
    for step in (START, *first, *pushed, *tree.steps):
        if isinstance(step, str):
            variables = {"PATH": os.environ["PATH"], "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1", **_GIT}
            subprocess.run(
                ["git", *shlex.split(step)], cwd=home / "calc", env=variables, check=True, capture_output=True
            )
        else:
            _put(step, home)


def _put(files: Mapping[str, str], home: Path) -> None:
    for name, text in files.items():
        path = home / name[2:] if name.startswith("~/") else home / "calc" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    time.sleep(TICK)


async def _last_case(tree: Tree, events: Sequence[Event], home: Path) -> Case:
    layout = Layout(str(home / ".foreman"))
    _put({"~/.foreman/config.toml": "[checkpoints]\nenabled = false\n"}, home)
    shutil.copy(Path(_empty_database().name, "empty.db"), layout.database)
    theirs = [event for name, text in tree.other_session.items() for event in (Prompt("Go on."), *writes(name, text))]
    async with Database(Path(layout.database)) as database:
        supervisor = _Witness(layout, database, 0)
        for session, story in (("other", theirs), ("this", events)):
            for event in story:
                if isinstance(event, ToolResult) and isinstance(edit := event.call.operation, Edit):
                    _put({change.path: change.content or "" for change in edit.changes}, home)
                await supervisor.judge(Envelope(SessionKey("pi", session), f"{home}/calc", event), {"HOME": str(home)})
        await supervisor.panel.close()
    return supervisor.case


@cache
def _empty_database() -> "tempfile.TemporaryDirectory[str]":
    folder = tempfile.TemporaryDirectory()
    prepare(Path(folder.name, "empty.db"))
    return folder
