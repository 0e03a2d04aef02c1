"""The bans in the files of instructions at a prompt, and what some of them depend on at a call."""

import asyncio
import os

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Prompt, ToolCall
from foreman_daemon.core.instructions import BanContext, InstructionsFound
from foreman_daemon.core.settings import Level
from foreman_daemon.core.stakes import Stakes
from foreman_daemon.hosts.registry import HOSTS
from foreman_daemon.judge.facts import BAN_CONTEXT, INSTRUCTIONS, SNAPSHOT, STAKES
from foreman_daemon.judge.rules import RULES
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.git import git_dirs
from foreman_daemon.workspace.instruction_files import read_instructions
from foreman_daemon.workspace.stamps import text_of

_RULES = ("banned-change", "banned-command", "unseen-banned-change")


def _is_due(case: Case) -> bool:
    begins = case.new_job or (isinstance(case.event, Prompt) and case.new_work)
    return begins and any(RULES[name].level_in(case.settings) is not Level.OFF for name in _RULES)


def _found(case: Case) -> InstructionsFound:
    snapshot, host = case.known(SNAPSHOT), HOSTS.get(case.session.key.client)
    uncommitted = [version.path for version in snapshot.versions or ()] if snapshot else []
    return read_instructions(case.place, case.variables, [host.files] if host and host.files else [], uncommitted)


def _depends(case: Case) -> bool:
    if not isinstance(case.event, ToolCall):
        return False
    runs_git = case.script and not case.script.read_only and any(c.program == "git" for c in case.script.commands)
    bans = case.session.instructions.bans
    return any((ban.spares_new_files and case.effects) or (ban.branches and runs_git) for ban, _ in bans)


def _context(case: Case) -> BanContext:
    reached = (reach.path for reach in (case.known(STAKES) or Stakes()).reached)
    head = text_of(f"{git_dirs(case.place.root)[0]}/HEAD", 1000) if case.place.root else ""
    return BanContext(frozenset(filter(os.path.lexists, reached)), (head or "").strip().partition("refs/heads/")[2])


PROVIDER = FactProvider(INSTRUCTIONS, _is_due, lambda case, _: asyncio.to_thread(_found, case))
CONTEXT_PROVIDER = FactProvider(BAN_CONTEXT, _depends, lambda case, _: asyncio.to_thread(_context, case))
