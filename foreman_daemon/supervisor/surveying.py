"""Checkpoints the tree at a prompt; at a finish, gathers what has changed since and runs evidence commands."""

import asyncio
import os
from collections.abc import Collection
from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.events import Finish, Prompt
from foreman_daemon.core.text import clip, excerpt
from foreman_daemon.judge.engine import contained
from foreman_daemon.supervisor.guarding import Guarding
from foreman_daemon.workspace.changes import changes_since, commit_baseline
from foreman_daemon.workspace.checkpoints import Checkpoints
from foreman_daemon.workspace.checkpoints.keeper import PATIENCE_SECONDS
from foreman_daemon.workspace.checkpoints.model import CheckpointKind
from foreman_daemon.workspace.checkpoints.worth import tree_root
from foreman_daemon.workspace.evidence import run_evidence

RECORDED_OUTPUT = 4000


class Surveying:
    def __init__(self, checkpoints: Checkpoints, guarding: Guarding) -> None:
        self._checkpoints, self._guarding = checkpoints, guarding

    async def gather(self, case: Case, wanted_commands: Collection[str]) -> None:
        """Runs on every event, before the rules. `wanted_commands` are those that a decision model will be shown."""
        if case.new_job or isinstance(case.event, Prompt):
            with contained(case, "the checkpoint"):
                await self._checkpoint(case)
        if isinstance(case.event, Finish):
            with contained(case, "the list of changes"):
                await self._list_changes(case)  # First, as what the commands write is not the agent's work.
            await _run_commands(case, wanted_commands)

    async def _checkpoint(self, case: Case) -> None:
        reason = case.event.text.strip() if isinstance(case.event, Prompt) else "supervision began in mid-run"
        taken = await self._checkpoints.take_for(case, reason, kind=CheckpointKind.PROMPT)
        if case.new_job:
            case.session.job.baseline = taken or await asyncio.to_thread(commit_baseline, case.place)

    async def _list_changes(self, case: Case) -> None:
        try:
            listing = asyncio.to_thread(changes_since, case.session.job, case.place)
            changes = await asyncio.wait_for(listing, PATIENCE_SECONDS)
        except (ForemanError, OSError) as error:
            case.detail.notes.append(excerpt(f"The changes are unknown: {str(error) or 'it took too long'}", 400))
            return
        if changes and changes.files:
            files = {os.path.join(changes.root, change.path): change for change in changes.files}
            owners = await self._guarding.owners(case, {path: change.changed_at for path, change in files.items()})
            changes = replace(changes, files=tuple(replace(files[path], owner=owners[path]) for path in files))
        case.facts.changes = changes


async def _run_commands(case: Case, wanted: Collection[str]) -> None:
    for command in case.settings.evidence.commands:
        if command.required or command.id in wanted:
            run = await run_evidence(command, tree_root(case.place), case.variables)
            case.facts.commands += (run,)
            shorter = {"stdout": clip(run.stdout, RECORDED_OUTPUT), "stderr": clip(run.stderr, RECORDED_OUTPUT)}
            case.detail.commands.append(run.model_copy(update=shorter))
