"""Faults in the supervisor's own set-up, which the user has to mend."""

from pathlib import Path

from foreman_daemon.advisors import panel
from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import Config
from foreman_daemon.core.case import Case
from foreman_daemon.core.text import digest
from foreman_daemon.store.schema import damaged_copies


def problems_of(layout: Layout, config: Config) -> list[str]:
    """One line each, with its fix."""
    damaged = [
        f"The database was damaged, so a new one was begun. The old one is kept as {copy}; move or delete it."
        for copy in damaged_copies(Path(layout.database))
    ]
    return [*config.problems, *panel.problems(config.settings, config.variables), *damaged]


def tell_once(case: Case, problems: list[str]) -> None:
    """Each session's user hears of a problem once."""
    told = case.session.told
    case.notices.extend(f"foreman: {problem}" for problem in problems if digest(problem) not in told.problems)
    case.drafts.told = [digest(problem) for problem in problems]
