"""The bans in the files of instructions at a prompt, and what some of them depend on at a call."""

import asyncio
import os

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Prompt, ToolCall
from foreman_daemon.core.instructions import BanContext, InstructionsFound
from foreman_daemon.core.stakes import Stakes
from foreman_daemon.hosts.registry import HOSTS
from foreman_daemon.judge.guard.banned import all_bans, folder_of
from foreman_daemon.judge.guard.facts import BAN_CONTEXT, INSTRUCTIONS, SNAPSHOT, STAKES
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.checkpoints.worth import place_at
from foreman_daemon.workspace.git import branch_at, find_root
from foreman_daemon.workspace.instruction_files import read_instructions
from foreman_daemon.workspace.stamps import resolved


def _is_due(case: Case) -> bool:
    return case.new_job or (isinstance(case.event, Prompt) and case.new_work)


def _found(case: Case) -> InstructionsFound:
    snapshot, host = case.known(SNAPSHOT), HOSTS.get(case.session.key.client)
    uncommitted = [version.path for version in snapshot.versions or ()] if snapshot else []
    is_home = (case.place.root or case.place.cwd) == case.job_root
    place = case.place if is_home else place_at(case.job_root, case.place)
    return read_instructions(place, case.variables, [host.files] if host and host.files else [], uncommitted)


def _depends(case: Case) -> bool:
    if not isinstance(case.event, ToolCall):
        return False
    runs_git = case.script and not case.script.read_only and any(c.program == "git" for c in case.script.commands)
    return any((ban.spares_new_files and case.effects) or (ban.branches and runs_git) for ban in all_bans(case))


def _context(case: Case) -> BanContext:
    """A folder that the call has yet to make may be a new worktree, so its branch is unknown."""
    reached = (reach.path for reach in (case.known(STAKES) or Stakes()).reached)
    commands = case.script.commands if case.script else ()
    folders = {folder_of(command) or case.place.cwd for command in commands if command.program == "git"}
    roots = {folder: root for folder in folders if os.path.isdir(folder) and (root := find_root(resolved(folder)))}
    branches = {root: branch_at(root) for root in set(roots.values())}
    return BanContext(frozenset(filter(os.path.lexists, reached)), roots, branches)


PROVIDER = FactProvider(INSTRUCTIONS, _is_due, lambda case, _: asyncio.to_thread(_found, case))
CONTEXT_PROVIDER = FactProvider(BAN_CONTEXT, _depends, lambda case, _: asyncio.to_thread(_context, case))
