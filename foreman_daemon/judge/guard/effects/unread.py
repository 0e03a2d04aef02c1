"""Writing over a `.env` is an edit only for a session that has seen what was in it, and keeps its keys."""

import re
from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Look
from foreman_daemon.core.stakes import Effect, PathSelection, Remove, Write
from foreman_daemon.core.text import digest
from foreman_daemon.judge.guard.effects.tools import tool_path
from foreman_daemon.judge.guard.shortcuts import users_orders
from foreman_daemon.judge.readers.language.orders import Mood
from foreman_daemon.judge.readers.shell.options import names

BLINDLY = "replace, without having read it,"
_ENV_FILE = r"(?i)/\.env(\.(?!example|sample|template|dist|bak|te?mp)[\w.-]+)?$"
_SHOWS = names("awk bat cat cp cut grep head less nl rg sed sort tail")


def env_files_read(view: View) -> list[str]:
    """By this call, as `GuardMemory.env_files` holds them."""
    paths: list[str | None] = []
    if view.call and isinstance(view.call.operation, Look) and ".env" in view.call.operation.path:
        paths = [tool_path(view.call.operation.path, view.place)]
    elif view.script:
        showing = (command for command in view.script.commands if command.program in _SHOWS)
        paths = [command.path(word) for command in showing for word in command.argv if ".env" in word]
    return [digest(path) for path in paths if path and re.search(_ENV_FILE, path)]


def _is_to_be_pruned(view: View) -> bool:
    """ "Remove the unused keys from .env" leaves the choice to the agent."""
    asked = (order for order in users_orders(view) if order.mood is Mood.ASKED and order.has("destroy", "tidy"))
    return any("env" in order.sentence.text.lower() for order in asked)


def with_blind_writes(view: View, effects: Iterator[Effect]) -> Iterator[Effect]:
    """Puts a loss before each write that replaces a `.env`."""
    read = None
    for effect in effects:
        if isinstance(effect, Write) and effect.whole and re.search(_ENV_FILE, effect.path):
            read = {*view.session.guard.env_files, *env_files_read(view)} if read is None else read
            targets = (PathSelection("path", effect.path),)
            if digest(effect.path) not in read:
                yield Remove(effect.command, targets, False, BLINDLY)
            elif effect.text is not None and not _is_to_be_pruned(view):
                yield Remove(effect.command, targets, False, "drop keys from", keeps=effect.text)
        yield effect
