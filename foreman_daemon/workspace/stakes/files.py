"""The files that deleting or discarding would lose for good."""

import itertools
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from foreman_daemon.core.case import View
from foreman_daemon.core.ownership import OwnerQuestion, VersionState
from foreman_daemon.core.paths import ancestry, matches_pattern, shown
from foreman_daemon.core.script import within
from foreman_daemon.core.stakes import Discard, Effect, Loss, LossKind, PathSelection
from foreman_daemon.judge.readers.disposable import is_leftover, is_rebuildable, is_scratch
from foreman_daemon.workspace.git import StatusEntry, find_root
from foreman_daemon.workspace.stakes.exposure import Exposure
from foreman_daemon.workspace.stakes.repository import Pathspecs, Repository
from foreman_daemon.workspace.stakes.search import Search
from foreman_daemon.workspace.stakes.selecting import selected
from foreman_daemon.workspace.stamps import resolved, stamp_of

MOST_FILES = 5000
MOST_HASHED = 200
_HISTORY = ("", "objects", "objects/pack", "refs", "refs/heads", "packed-refs", "HEAD")
_EXECUTABLES = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class Files:
    def __init__(self, view: View, search: Search) -> None:
        self._place, self._variables, self._search = view.place, view.variables, search
        self._started_at = view.session.started_at
        self.repository_at: Callable[[str], Repository] = cache(Repository)

    def paths(self, selections: Iterable[PathSelection]) -> list[str]:
        found = (path for each in selections for path in selected(each, self.repository_at, self._search))
        return list(dict.fromkeys(found))

    def deleted(self, effect: Effect, paths: Iterable[str]) -> list[Exposure]:
        """What is lost with these paths and all that is below them."""
        return self._bounded(self._deleted(effect, paths))

    def discarded(self, effect: Discard) -> list[Exposure]:
        return self._bounded(self._discarded(effect))

    def _bounded(self, exposures: Iterator[Exposure]) -> list[Exposure]:
        """Past the limit, files that changed at one moment have one owner, so one of them stands for the rest."""
        kept = list(itertools.islice(exposures, MOST_FILES))
        moments = set(map(_moment, kept))
        shows_others = any(max(each.question.stamp[:2]) < self._started_at for each in kept)
        for exposure in exposures:
            if shows_others or len(kept) == 2 * MOST_FILES:
                self._search.gap = f"it reaches more than {MOST_FILES:,} files"
                break
            if _moment(exposure) not in moments:
                moments.add(_moment(exposure))
                kept.append(exposure)
        return kept

    def _deleted(self, effect: Effect, paths: Iterable[str]) -> Iterator[Exposure]:
        by_root: dict[str | None, list[str]] = defaultdict(list)
        root_of = cache(find_root)
        for path in paths:
            if self._search.exists(path) and not os.path.islink(path) and not self._is_scratch(path):
                by_root[root_of(path if os.path.isdir(path) else os.path.dirname(path))].append(path)
        for root, group in by_root.items():
            lost = self._deleted_in(effect, self.repository_at(root), group) if root else self._loose(effect, group)
            yield from lost

    def _discarded(self, effect: Discard) -> Iterator[Exposure]:
        cwd = resolved(effect.cwd)
        root = find_root(cwd) if os.path.isdir(cwd) and not self._is_scratch(cwd) else None
        if root is None:
            return
        repository, is_target = self.repository_at(root), self._targets(effect, root, cwd)
        status = repository.status(ignored=effect.ignored)
        for entry in status.changed:
            if (least := _least_lost(effect, entry)) and is_target(repository.absolute(entry.path)):
                yield from self._changed(effect, repository, entry, least)
        if effect.untracked:
            names = [name for name in status.untracked if effect.repositories or not name.endswith("/")]
            names = names if effect.folders else _beside_tracked(repository, names, cwd)
            yield from self._untracked(effect, repository, [n for n in names if is_target(repository.absolute(n))])
        if effect.ignored:
            names = [name for name in status.ignored if effect.folders or not name.endswith("/")]
            paths = filter(is_target, map(repository.absolute, names))
            yield from self._loose(effect, paths, repository)
        for submodule in filter(is_target, repository.submodules() if effect.submodules else ()):
            yield from self._discarded(Discard(effect.command, submodule, unstaged=True, staged=True, submodules=True))

    def _targets(self, effect: Discard, root: str, cwd: str) -> Callable[[str], bool]:
        specs = [each for each in effect.targets if each.how == "changed" and each.words and not each.filters]
        pathspecs = [Pathspecs(root, cwd, each.words) for each in specs]
        listed = set(self.paths(each for each in effect.targets if each not in specs))

        def is_target(path: str) -> bool:
            if any(matches_pattern(path[len(root) :], pattern) for pattern in effect.spares):
                return False
            return not effect.targets or any(s.match(path) for s in pathspecs) or not listed.isdisjoint(ancestry(path))

        return is_target

    def _deleted_in(self, effect: Effect, repository: Repository, paths: Sequence[str]) -> Iterator[Exposure]:
        targets, own = set(paths), repository.absolute(".git")

        def is_target(path: str) -> bool:
            return not targets.isdisjoint(ancestry(path))

        if os.path.isdir(own) and any(is_target(os.path.join(own, part).rstrip("/")) for part in _HISTORY):
            yield self._history(effect, own)
        paths = [path for path in paths if not within(path, own)]
        if not paths:
            return
        status = repository.status(paths, ignored=True)
        for entry in status.changed:
            if entry.unstaged != "." and is_target(repository.absolute(entry.path)):
                yield from self._changed(effect, repository, entry, VersionState.UNSTAGED)
        yield from self._untracked(
            effect, repository, [n for n in status.untracked if is_target(repository.absolute(n))]
        )
        ignored = set(map(repository.absolute, status.ignored))
        inside_ignored = (path for path in paths if not ignored.isdisjoint(ancestry(os.path.dirname(path))))
        yield from self._loose(effect, [*sorted(filter(is_target, ignored)), *inside_ignored], repository)
        yield from self._deleted(effect, filter(is_target, repository.submodules()))

    def _history(self, effect: Effect, own: str) -> Exposure:
        """A repository is as old as the oldest thing that `git init` made."""
        stamps = filter(
            None, (stamp_of(os.path.join(own, name)) for name in ("", "description", "config", "refs/tags"))
        )
        loss = Loss(LossKind.HISTORY, effect, shown(own, self._place), path=own, note="the repository's whole history")
        return Exposure(loss, OwnerQuestion(min(stamps)._replace(changed=0)))

    def _changed(
        self, effect: Effect, repository: Repository, entry: StatusEntry, least: VersionState
    ) -> Iterator[Exposure]:
        return self._exposed(effect, LossKind.UNCOMMITTED, repository.absolute(entry.path), least)

    def _untracked(self, effect: Effect, repository: Repository, names: Sequence[str]) -> Iterator[Exposure]:
        names = [name for name in names if not is_leftover(name)]
        files = filter(_holds_data, map(repository.absolute, names))
        first = list(itertools.islice(files, MOST_HASHED))
        restorable = repository.copies_of_committed(first)
        for path in itertools.chain(first, files):
            if path not in restorable:
                yield from self._exposed(effect, LossKind.UNCOMMITTED, path)
        nested = (repository.absolute(name) for name in names if name.endswith("/"))
        yield from self._deleted(effect, (path for path in nested if find_root(path) == path))

    def _loose(self, effect: Effect, paths: Iterable[str], ignored_in: Repository | None = None) -> Iterator[Exposure]:
        """Files that git does not list one by one: ignored ones, or those in no repository."""
        top = ignored_in.root if ignored_in else self._place.home

        def matters(path: str, folder: bool) -> bool:
            relative = path[len(top) + 1 :] if within(path, top) else path
            return not (is_rebuildable(relative + "/" * folder, bool(ignored_in)) or self._is_scratch(path))

        for path in paths:
            if not os.path.islink(path) and matters(path, os.path.isdir(path)):
                below = self._search.walk(path, lambda folder: matters(folder.path, True))
                for file in itertools.chain([path], (entry.path for entry in below)):
                    if _holds_data(file) and matters(file, False) and not (ignored_in and _is_compiled(file)):
                        yield from self._exposed(effect, LossKind.IGNORED if ignored_in else LossKind.OUTSIDE, file)

    def _exposed(
        self, effect: Effect, kind: LossKind, path: str, least: VersionState = VersionState.EXISTED
    ) -> Iterator[Exposure]:
        self._search.check_time()
        if stamp := stamp_of(path):
            name, tracked = shown(path, self._place), least > VersionState.EXISTED
            loss = Loss(kind, effect, name, path=path, changed_at=stamp.modified, tracked=tracked)
            yield Exposure(loss, OwnerQuestion(stamp, path, least))

    def _is_scratch(self, path: str) -> bool:
        return is_scratch(path, self._place, self._variables)


def _moment(exposure: Exposure) -> tuple[float, float, VersionState]:
    stamp, _, least = exposure.question
    return round(stamp.modified, 2), round(stamp.changed, 2), least


def _least_lost(effect: Discard, entry: StatusEntry) -> VersionState | None:
    """Whether a tracked file loses its staged work too, only its unstaged work, or nothing."""
    if effect.after_unstaging and entry.staged == "A":
        return VersionState.STAGED if effect.untracked else None
    if entry.staged not in ".D" and (effect.staged or (effect.after_unstaging and effect.unstaged)):
        return VersionState.STAGED
    return VersionState.UNSTAGED if effect.unstaged and entry.unstaged != "." else None


def _beside_tracked(repository: Repository, names: Sequence[str], cwd: str) -> list[str]:
    """Those that `git clean` reaches without entering an untracked folder."""
    folders = {folder for name in repository.git.names("ls-files") for folder in ancestry(os.path.dirname(name))}
    return [name for name in names if os.path.dirname(name) in folders | {"", repository.relative(cwd)}]


def _holds_data(path: str) -> bool:
    return stamp_of(path, files_only=True) is not None and os.path.getsize(path) > 0


def _is_compiled(path: str) -> bool:
    if not os.access(path, os.R_OK | os.X_OK):
        return False
    with open(path, "rb") as file:
        return file.read(4) in _EXECUTABLES
