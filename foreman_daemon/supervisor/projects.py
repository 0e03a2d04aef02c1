"""Which tree an event belongs to, and the settings and bans of each repository that a call reaches."""

import asyncio
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

from foreman_daemon.config.repository import is_looser, level_of
from foreman_daemon.config.source import Config, ConfigSource
from foreman_daemon.core.case import Case, Place, Project
from foreman_daemon.core.events import Event, Finish, Prompt, ToolCall
from foreman_daemon.core.instructions import PlacedBan
from foreman_daemon.core.paths import shown
from foreman_daemon.core.script import within
from foreman_daemon.core.settings import Level, Settings
from foreman_daemon.core.stakes import Copy, Effect, GitEffect, Retouch, Write
from foreman_daemon.judge.catalog import RULES
from foreman_daemon.judge.engine import with_effects
from foreman_daemon.judge.guard.banned import folder_of
from foreman_daemon.judge.guard.effects.files import alterations
from foreman_daemon.judge.readers.disposable import is_scratch
from foreman_daemon.judge.readers.shell.programs import only_reads, passive
from foreman_daemon.workspace.checkpoints.worth import is_too_wide, place_at, tree_root
from foreman_daemon.workspace.git import find_root, git_dirs, is_submodule, roots_around
from foreman_daemon.workspace.instruction_files import read_instructions

MOST_PATHS = 200
MOST_PROJECTS = 16


def may_have_strayed(place: Place) -> bool:
    """Whether the folder is of a kind that an agent enters without leaving its project."""
    return tree_root(place) != place.root or os.path.isfile(f"{place.root}/.git")


def in_its_tree(place: Place, tree: str | None, event: Event) -> Place:
    """A session keeps its `tree` in a submodule, and in a folder of no repository until a prompt comes from there."""
    if not tree or tree == place.root or not os.path.lexists(f"{tree}/.git"):
        return place
    if tree_root(place) == place.root:
        stays = is_submodule(place.root, of=tree)
    else:
        stays = not isinstance(event, Prompt) or is_too_wide(place.cwd, place)
    return replace(place, root=tree) if stays else place


class Projects:
    """The repositories that one event may concern."""

    def __init__(self, configs: ConfigSource, own: Config) -> None:
        """`own` holds the user's settings, with those of no repository."""
        self._configs, self._own = configs, own

    async def added_to(self, case: Case) -> Case:
        """Nearly every call stays in the job's own tree, and is returned as it is."""
        paths = {os.path.realpath(path) for path in list(_paths_of(case))[:MOST_PATHS] if "\0" not in path}
        is_home = case.place.root in (None, case.job_root)
        if is_home and all(find_root(path) in (None, case.job_root) for path in paths):
            return case
        case = await asyncio.to_thread(self.reaching, case, paths)
        return with_effects(case) if case.projects and case.script else case

    def reaching(self, case: Case, paths: Iterable[str]) -> Case:
        """The case with the projects around these paths, and with the strictest of their levels. It blocks."""
        around = [[root for root in roots_around(path) if _is_project(root, case)] for path in paths]
        roots = sorted({case.job_root}.union(*around), key=len, reverse=True)[-MOST_PROJECTS:]
        configs = {root: self.config_at(root, case.place) for root in roots}
        projects = tuple(_project(case, root, configs[root].settings) for root in roots)

        def governing(roots: list[str]) -> Settings:
            with_a_file = (configs[root].settings for root in roots if root in configs and configs[root].repository)
            return next(with_a_file, self._own.settings) if roots else case.settings

        levels = _strictest([governing(each) for each in around] or [case.settings])
        settings = case.settings.model_copy(update={"rules": case.settings.rules | levels})
        return replace(case, projects=projects, settings=settings)

    def config_at(self, root: str, place: Place) -> Config:
        return self._configs.at(place_at(root, place), self._own)


def _paths_of(case: Case) -> Iterator[str]:
    if isinstance(case.event, Finish):
        yield tree_root(case.place)
    if not isinstance(case.event, ToolCall):
        return
    effects: list[Effect] = list(case.effects)
    for command in case.script.commands[:MOST_PATHS] if case.script else ():
        if not passive(command) and not only_reads(command):
            effects += alterations(command)
        if command.program != "cd" and (folder := folder_of(command)):
            yield folder
    for effect in effects:
        if isinstance(effect, Write | Copy | Retouch):
            yield effect.path
        if isinstance(effect, Copy) and effect.moves and effect.source:
            yield effect.source
        if isinstance(effect, GitEffect):
            yield effect.cwd
        yield from (target.path for target in getattr(effect, "targets", ()))


def is_a_tree_apart(root: str, case: Case) -> bool:
    """A project whose changes the job's own checkpoint may not show."""
    return root != case.job_root and _is_project(root, case) and not is_submodule(root, of=case.job_root)


def _is_project(root: str, case: Case) -> bool:
    """A repository of dotfiles is none, nor is one that was cloned or made among the temporary files."""
    job_place = place_at(case.job_root, case.place)
    is_throwaway = is_scratch(root, job_place, case.variables) and not _is_same_repository(root, case.job_root)
    return root == case.place.root or not (is_too_wide(root, case.place) or is_throwaway)


def _is_same_repository(root: str, other: str) -> bool:
    return git_dirs(root)[1] == git_dirs(other)[1]


def _project(case: Case, root: str, settings: Settings) -> Project:
    bans = case.session.instructions.bans
    if _is_same_repository(root, case.job_root):
        return Project(root, settings, tuple(bans), is_the_jobs=True)
    found = read_instructions(place_at(root, case.place), case.variables, [], []).bans
    own = [
        PlacedBan(replace(ban, source=shown(f"{root}/{ban.source}", case.place)), folder)
        for ban, folder in found
        if not ban.is_personal
    ]
    is_apart = not within(root, case.job_root) and not within(case.job_root, root)
    return Project(root, settings, (*own, *(each for each in bans if is_apart and each.ban.is_personal)))


def _strictest(all_settings: list[Settings]) -> dict[str, Level]:
    levels: dict[str, Level] = {}
    for rule in RULES:
        for settings in all_settings:
            if rule not in levels or is_looser(levels[rule], level_of(rule, settings)):
                levels[rule] = level_of(rule, settings)
    return levels
