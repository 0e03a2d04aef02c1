"""Looks at what each effect of one call reaches. It decides nothing: judge/guard/stakes/ does."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from foreman_daemon.core.case import View
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.ownership import OwnerQuestion
from foreman_daemon.core.paths import ancestry, has_protected_paths, matches_pattern, protector_of, shown
from foreman_daemon.core.script import within
from foreman_daemon.core.stakes import (
    Alter,
    Copy,
    Discard,
    Effect,
    GitEffect,
    Loss,
    LossKind,
    MoveRef,
    Owner,
    Push,
    PushTag,
    Reach,
    Remove,
    Retouch,
    Shelve,
    Unread,
    Unstash,
    Write,
)
from foreman_daemon.core.survey import EffectImpact
from foreman_daemon.judge.guard.banned import bans_on_path, has_bans_on_paths
from foreman_daemon.judge.guard.effects.wiring import settings_files
from foreman_daemon.judge.guard.stakes.worth import is_installation
from foreman_daemon.judge.readers.disposable import CACHES, is_rebuildable, is_scratch
from foreman_daemon.workspace.git import find_root
from foreman_daemon.workspace.stakes.exposure import OpenImpact
from foreman_daemon.workspace.stakes.files import Files
from foreman_daemon.workspace.stakes.history import moved_branches, pushed_branch, stashes_in
from foreman_daemon.workspace.stakes.kept import dropped_keys, in_patches
from foreman_daemon.workspace.stakes.search import Search
from foreman_daemon.workspace.stamps import landing, read_start, resolved, stamp_of

LARGEST_SETTINGS = 2**20
MOST_PROTECTED = 5  # Below one path. They only lengthen the message.


def _released(effect: PushTag, root: str) -> OpenImpact:
    from foreman_daemon.workspace.stakes.releases import releasing_workflows  # No other call needs YAML.

    names = [
        f"set off the release in {name} with the tag {effect.tag}" for name in releasing_workflows(root, effect.tag)
    ]
    return OpenImpact(EffectImpact(effect, tuple(Loss(LossKind.PUBLISH, effect, name) for name in names[:1])))


class Surveyor:
    def __init__(self, view: View) -> None:
        self._view, self._search = view, Search(view)
        self._files = Files(view, self._search)
        self._moves: list[tuple[str, str]] = []  # From where, to where.

    def run(self) -> tuple[list[OpenImpact], tuple[tuple[str, str], ...]]:
        """With the path and text of each host's settings file that is reached."""
        seen = list(filter(None, map(self._within_limits, self._view.effects)))
        reached = [reach for each in seen for reach in each.impact.reached]
        paths = settings_files(self._view.place, self._view.variables, reached)
        return seen, tuple((path, text) for path in paths if (text := read_start(path, LARGEST_SETTINGS)) is not None)

    def _within_limits(self, effect: Effect) -> OpenImpact | None:
        search = self._search
        search.gap = search.doubt = ""
        try:
            seen = self._look(effect)
        except (ForemanError, OSError, ValueError) as error:
            return OpenImpact(EffectImpact(effect, gap=str(error) or type(error).__name__))
        if seen and (search.gap or search.doubt):
            return replace(seen, impact=replace(seen.impact, gap=search.gap, doubt=search.doubt))
        return seen

    def _look(self, effect: Effect) -> OpenImpact | None:
        if isinstance(effect, Write | Retouch):
            return OpenImpact(
                EffectImpact(effect, reached=tuple(Reach(effect, p) for p in {effect.path, landing(effect)}))
            )
        self._search.check_time()
        match effect:
            case Unread():
                return OpenImpact(EffectImpact(effect, gap=effect.reason))
            case Alter():
                return OpenImpact(EffectImpact(effect, reached=self._whole(effect, self._files.paths(effect.targets))))
            case Copy():
                return self._copy(effect)
            case Remove():
                return self._remove(effect)
            case Discard():
                return self._discard(effect)
            case GitEffect() if os.path.isdir(effect.cwd) and (root := find_root(resolved(effect.cwd))):
                return self._in_repository(effect, root)
        return None

    def _discard(self, effect: Discard) -> OpenImpact:
        """What is in a patch goes like the session's own work: after a checkpoint."""
        found = self._files.discarded(effect)
        saved = in_patches(effect, found, self._view)
        own = tuple(replace(each.loss, owner=Owner.SESSION) for each in saved)
        impact = EffectImpact(effect, own, reached=tuple(Reach(effect, each.loss.path) for each in found))
        return OpenImpact(impact, [each for each in found if each not in saved])

    def _in_repository(self, effect: GitEffect, root: str) -> OpenImpact | None:
        if isinstance(effect, PushTag):
            return _released(effect, root)
        repository = self._files.repository_at(root)
        if isinstance(effect, Push):
            return OpenImpact(EffectImpact(effect, branches=tuple(pushed_branch(effect, repository))))
        if is_scratch(root, self._view.place, self._view.variables):
            return None
        if isinstance(effect, MoveRef):
            return moved_branches(effect, repository, self._search)
        if isinstance(effect, Shelve):
            stashes = stashes_in(effect, repository) if effect.into == "stash" else []
            return OpenImpact(EffectImpact(effect, stashes=len(stashes)), self._files.discarded(effect.work))
        assert isinstance(effect, Unstash)
        stashes = stashes_in(effect, repository)
        return OpenImpact(EffectImpact(effect, stashes=len(stashes)), () if effect.applies else stashes)

    def _copy(self, effect: Copy) -> OpenImpact:
        source, path = resolved(effect.source, follow=False) if effect.source else "", landing(effect)
        moved = [source] if effect.moves and source else []
        earlier = [each for each, to in self._moves if to == path and effect.clobbers and self._stays_a_file(path)]
        self._moves += [(each, path) for each in moved]
        impact = EffectImpact(effect, reached=(Reach(effect, path), *self._whole(effect, moved)), source=source)
        stamp = stamp_of(source, files_only=True)
        if stamp and earlier:  # The second of two moves to a folder that is not there.
            return OpenImpact(impact, self._files.deleted(effect, earlier), OwnerQuestion(stamp))
        if not (stamp and effect.clobbers and os.path.isfile(path)) or is_installation(source, path, self._view):
            return OpenImpact(impact)
        return OpenImpact(impact, self._files.deleted(effect, [path]), OwnerQuestion(stamp))

    def _stays_a_file(self, path: str) -> bool:
        commands = self._view.script.commands if self._view.script else ()
        made = (each.path(word) for each in commands if each.program == "mkdir" for word in each.argv[1:])
        is_made = any(folder is None or within(resolved(folder), path) for folder in made)
        return not is_made and all(os.path.isfile(source) for source, to in self._moves if to == path)

    def _remove(self, effect: Remove) -> OpenImpact:
        paths = self._files.paths(effect.targets)
        if effect.keeps is not None:  # A key that the prompt names may go.
            text, prompt = effect.keeps, self._view.session.job.text
            paths = [path for path in paths if any(key not in prompt for key in dropped_keys(path, text))]
        if effect.verb != "delete":
            paths = [resolved(path) for path in paths]
        if not effect.recursive:
            paths = [path for path in paths if os.path.islink(path) or not os.path.isdir(path)]
        if effect.mirror:
            paths = [extra for path in paths for extra in self._not_mirrored(path, effect)]
        removed = set(paths)
        moved_there = [source for source, path in self._moves if not removed.isdisjoint(ancestry(path))]
        impact = EffectImpact(effect, reached=self._whole(effect, paths))
        return OpenImpact(impact, self._files.deleted(effect, [*paths, *moved_there]))

    def _whole(self, effect: Effect, paths: list[str]) -> tuple[Reach, ...]:
        """With the protected and banned files below them."""
        reached = [Reach(effect, path, whole=True) for path in paths]
        view = self._view
        banned = [p for p in paths if not is_rebuildable(f"{shown(p, view.place)}/")] if has_bans_on_paths(view) else []
        for path in filter(os.path.isdir, paths if has_protected_paths(view) else banned):
            below = (entry.path for entry in self._search.walk(path, lambda folder: folder.name not in CACHES))
            protected = (each for each in below if protector_of(view, each) or bans_on_path(view, each))
            reached += [Reach(effect, each) for each in islice(protected, MOST_PROTECTED)]
        return tuple(reached)

    def _not_mirrored(self, top: str, effect: Remove) -> Iterator[str]:
        """What `rsync --delete` removes from `top`. Over a whole project, what it replaces is lost as well."""

        def is_spared(path: str) -> bool:
            return any(matches_pattern(path[len(top) :], pattern) for pattern in effect.spares)

        def is_mirrored(path: str) -> bool:
            return os.path.lexists(effect.mirror + path[len(top) :])

        if within(self._view.place.root or self._view.place.cwd, top):
            yield from (entry.path for entry in self._search.walk(top, lambda _: False) if not is_spared(entry.path))
        elif os.path.isdir(effect.mirror):
            entries = self._search.walk(top, lambda folder: is_mirrored(folder.path))
            yield from (entry.path for entry in entries if not is_mirrored(entry.path) and not is_spared(entry.path))
