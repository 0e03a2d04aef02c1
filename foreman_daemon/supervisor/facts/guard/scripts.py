"""The text of the scripts that a call runs and that the session lately wrote whole."""

import asyncio

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.text import digest
from foreman_daemon.judge.engine import with_effects
from foreman_daemon.judge.guard.effects.reader import files_run
from foreman_daemon.workspace.stamps import read_start

MOST_COMMANDS = 200
LONGEST_SCRIPT = 2**15


async def with_own_scripts(case: Case) -> Case:
    """The case, with the effects of those scripts among its own."""
    composed = case.session.guard.composed
    if not (composed and case.script and isinstance(case.event, ToolCall)) or case.script.problem:
        return case
    run = {path for command in case.script.commands[:MOST_COMMANDS] for path in files_run(command)}
    own = [path for path in run if digest(path) in composed]
    return await asyncio.to_thread(_read, case, own) if own else case


def _read(case: Case, paths: list[str]) -> Case:
    texts = {path: text for path in paths if (text := read_start(path, LONGEST_SCRIPT)) and len(text) < LONGEST_SCRIPT}
    return with_effects(case, texts) if texts else case
