"""Faults in the supervisor's own set-up, which the user has to mend."""

import asyncio
import os
from collections import deque
from collections.abc import Mapping
from pathlib import Path

from foreman_daemon.advisors.problems import problems
from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import Config, ConfigSource
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Envelope, Prompt
from foreman_daemon.core.sqlite_version import REMEDY, sqlite_fault
from foreman_daemon.core.text import digest, excerpt, sendable
from foreman_daemon.store.schema import damaged_copies
from foreman_daemon.supervisor.extending.faults import extension_problems
from foreman_daemon.workspace.ci import github
from foreman_daemon.workspace.scope import fault_of, lies_below

MOST_REMEMBERED = 256


def problems_of(layout: Layout, config: Config) -> list[str]:
    """One line each, with its fix."""
    damaged = [
        f"The database was damaged, so a new one was begun. The old one is kept as {copy}; move or delete it."
        for copy in damaged_copies(Path(layout.database))
    ]
    return [
        *config.problems,
        *_idle_entries(config),
        *problems(config.settings, config.variables),
        *extension_problems(layout, config),
        *([github.MISSING] if config.settings.ci.asks_github and not github.find_gh(config.variables) else []),
        *damaged,
        *([f"{fault} {REMEDY}"] if (fault := sqlite_fault()) else []),
    ]


def _idle_entries(config: Config, above: str | None = None) -> list[str]:
    """The entries of hooks.repositories that match nothing: all, or those that the folder `above` lies below."""
    home = os.path.realpath(config.variables.get("HOME") or os.path.expanduser("~"))
    return [
        excerpt(f'{config.path}: hooks.repositories: "{entry}" matches no repository; {fault}.', 1000)
        for entry in dict.fromkeys(config.settings.hooks.repositories or ())
        if (above is None or lies_below(above, entry, home)) and (fault := fault_of(entry, home))
    ]


class Outsiders:
    """Sessions outside the chosen repositories. Nothing of them is stored, and they hear of one problem only."""

    def __init__(self, configs: ConfigSource) -> None:
        self._configs = configs
        self._heard: deque[str] = deque(maxlen=MOST_REMEMBERED)

    async def notice(self, envelope: Envelope, variables: Mapping[str, str]) -> str:
        """Once, for a session below an entry that matches nothing: its user believes that it is supervised."""
        if envelope.parent or not isinstance(envelope.event, Prompt):
            return ""
        config = self._configs.load(variables)
        session = digest(*envelope.key, *config.settings.hooks.repositories or ())
        if session in self._heard:
            return ""
        self._heard.append(session)
        problems = await asyncio.to_thread(_idle_entries, config, os.path.realpath(envelope.cwd))
        return sendable(f"foreman: this folder is not supervised. {problems[0]}") if problems else ""


def tell_once(case: Case, problems: list[str]) -> None:
    """Each session's user hears of a problem once."""
    told = case.session.told
    case.notices.extend(f"foreman: {problem}" for problem in problems if digest(problem) not in told.problems)
    case.drafts.told = [digest(problem) for problem in problems]
