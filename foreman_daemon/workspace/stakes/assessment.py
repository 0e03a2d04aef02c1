"""Goes through the effects of one call in order, and collects what they expose and reach."""

import fnmatch
import os
import time
from collections.abc import Collection, Iterable, Iterator

from foreman_daemon.core.case import Case
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.ownership import OwnerQuestion
from foreman_daemon.core.paths import ancestry, matches_pattern, protecting_pattern, shown
from foreman_daemon.core.script import within
from foreman_daemon.core.stakes import (
    Alter,
    Copy,
    Discard,
    Effect,
    GitEffect,
    MoveRef,
    Push,
    Reach,
    Remove,
    Retouch,
    Shelve,
    Unstash,
    Write,
)
from foreman_daemon.judge.readers.disposable import CACHES, is_rebuildable, is_scratch
from foreman_daemon.judge.readers.effects.wiring import settings_files
from foreman_daemon.workspace.git import find_root
from foreman_daemon.workspace.stakes.exposure import Exposure
from foreman_daemon.workspace.stakes.files import Files
from foreman_daemon.workspace.stakes.history import orphaned, overwritten
from foreman_daemon.workspace.stakes.saved_work import SavedWork
from foreman_daemon.workspace.stakes.walking import walk
from foreman_daemon.workspace.stamps import landing, resolved, stamp_of, text_of

PATIENCE_SECONDS = 8
MOST_COPIES = 200
LARGEST_SETTINGS = 2**20


class Assessment:
    def __init__(self, case: Case) -> None:
        self._case, self._files = case, Files(case)
        self._copies: list[tuple[str, str, bool]] = []  # From where, to where, and whether it is a move.
        self.saved = SavedWork(case.session.guard.stashes)
        self.exposures: list[Exposure] = []
        self.reached: list[Reach] = []
        self.unknown: list[tuple[Effect, str]] = []
        self.wiring: tuple[tuple[str, str], ...] = ()  # The path and text of each settings file of a host it reaches.

    def run(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        for effect in self._case.effects:
            try:
                if time.monotonic() > deadline:
                    raise TimeoutError("finding out took too long")
                self.exposures += self._assess(effect)
            except (ForemanError, OSError, ValueError) as error:
                self.unknown.append((effect, str(error)))
        paths = settings_files(self._case.place, self._case.variables, self.reached)
        self.wiring = tuple((path, text) for path in paths if (text := text_of(path, LARGEST_SETTINGS)) is not None)

    def _assess(self, effect: Effect) -> list[Exposure]:
        match effect:
            case Write() | Retouch():
                self.reached += [Reach(effect, path) for path in {effect.path, landing(effect)}]
            case Alter():
                for path in self._files.paths(effect.targets):
                    self._reach_whole(effect, path)
            case Copy():
                return self._copy(effect)
            case Remove():
                return self.saved.still_exposed(effect, self._remove(effect))
            case Discard():
                exposures = self.saved.still_exposed(effect, self._uncopied(self._files.discarded(effect), ()))
                self.reached += [Reach(effect, exposure.loss.path) for exposure in exposures]
                return exposures
            case GitEffect() if os.path.isdir(effect.cwd) and (root := find_root(resolved(effect.cwd))):
                return list(self._in_repository(effect, root))
        return []

    def _in_repository(self, effect: GitEffect, root: str) -> Iterator[Exposure]:
        case, repository = self._case, self._files.repository_at(root)
        if isinstance(effect, Push):
            yield from overwritten(effect, repository, case.session.guard)
        elif is_scratch(root, case.place, case.variables):
            return
        elif isinstance(effect, Shelve):
            self.saved.put(effect, repository, list(self._files.discarded(effect.work)))
        elif isinstance(effect, Unstash):
            yield from self.saved.take(effect, repository)
        elif isinstance(effect, MoveRef):
            yield from orphaned(effect, repository, case.session.guard, case.session.guard.commits + self.saved.commits)

    def _copy(self, effect: Copy) -> list[Exposure]:
        source, path = resolved(effect.source, follow=False) if effect.source else "", landing(effect)
        self.reached.append(Reach(effect, path))
        if effect.moves and source:
            self._reach_whole(effect, source)
        vacated = any(moves and within(path, origin) for origin, _, moves in self._copies)
        made_here = any(reach.path == source and reach.effect is not effect for reach in self.reached[-MOST_COPIES:])
        if source and len(self._copies) < MOST_COPIES:
            self._copies.append((source, path, effect.moves))
        stamp = stamp_of(source, files_only=True)
        if not stamp or vacated or made_here or not effect.clobbers or not os.path.isfile(path):
            return []
        place = self._case.place
        installs = not (within(path, place.home) or within(path, place.root or place.cwd)) or is_rebuildable(
            shown(source, place)
        )
        if installs or is_scratch(source, place, self._case.variables) or self._is_kept_elsewhere(path, ()):
            return []
        return [each._replace(replaced_by=OwnerQuestion(stamp)) for each in self._files.deleted(effect, [path])]

    def _remove(self, effect: Remove) -> list[Exposure]:
        paths = self._files.paths(effect.targets)
        if effect.verb != "delete":
            paths = [resolved(path) for path in paths]
        if not effect.recursive:
            paths = [path for path in paths if os.path.islink(path) or not os.path.isdir(path)]
        if effect.mirror:
            project = self._case.place.root or self._case.place.cwd
            paths = [extra for path in paths for extra in _not_mirrored(path, effect, project)]
        for path in paths:
            self._reach_whole(effect, path)
        removed = set(paths)
        paths += [source for source, path, moves in self._copies if moves and not removed.isdisjoint(ancestry(path))]
        return self._uncopied(self._files.deleted(effect, paths), removed)

    def _uncopied(self, exposures: Iterable[Exposure], removed: Collection[str]) -> list[Exposure]:
        return [each for each in exposures if not self._is_kept_elsewhere(each.loss.path, removed)]

    def _is_kept_elsewhere(self, path: str, removed: Collection[str]) -> bool:
        """An earlier command of the call has moved or copied it to a place that stays."""
        return any(
            any(fnmatch.fnmatchcase(each, source) for each in ancestry(path))
            and not any(each in removed for each in ancestry(destination))
            for source, destination, _ in self._copies
        )

    def _reach_whole(self, effect: Effect, path: str) -> None:
        self.reached.append(Reach(effect, path, whole=True))
        if patterns := self._case.settings.guard.protected_paths:
            below = (entry.path for entry in walk(path, lambda folder: folder.name not in CACHES))
            protected = (each for each in below if protecting_pattern(each, patterns, self._case.place))
            self.reached += [Reach(effect, each) for _, each in zip(range(5), protected, strict=False)]


def _not_mirrored(top: str, effect: Remove, project: str) -> Iterator[str]:
    """What `rsync --delete` removes from `top`. Over a whole project, what it replaces is lost as well."""

    def is_spared(path: str) -> bool:
        return any(matches_pattern(path[len(top) :], pattern) for pattern in effect.spares)

    def is_mirrored(path: str) -> bool:
        return os.path.lexists(effect.mirror + path[len(top) :])

    if within(project, top):
        yield from (entry.path for entry in walk(top, lambda _: False) if not is_spared(entry.path))
    elif os.path.isdir(effect.mirror):
        entries = walk(top, lambda folder: is_mirrored(folder.path))
        yield from (entry.path for entry in entries if not is_mirrored(entry.path) and not is_spared(entry.path))
