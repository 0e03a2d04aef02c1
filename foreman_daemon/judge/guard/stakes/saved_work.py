"""Follows work into copies, the index, commits and stashes in the course of one call."""

import fnmatch
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from foreman_daemon.core.paths import ancestry
from foreman_daemon.core.script import within
from foreman_daemon.core.stakes import Discard, Effect, Loss, LossKind, Owner, Shelve, Stash, Unstash
from foreman_daemon.core.survey import EffectImpact
from foreman_daemon.core.text import excerpt

MOST_COPIES = 200  # What is copied after these counts as not saved.
MOST_HELD = 10


class SavedWork:
    def __init__(self, stashes: Sequence[Stash]) -> None:
        self._known = {stash.depth: stash for stash in stashes}
        self._made: dict[int, list[Loss]] = {}  # The stashes of this call, by depth.
        self._copies: list[tuple[str, str, bool]] = []  # From where, to where, and whether it is a move.
        self._staged: dict[str, Loss] = {}
        self._saved: set[str] = set()
        self._stashes_changed = False
        self.commits = 0

    def copy(self, source: str, path: str, moves: bool) -> None:
        if source and len(self._copies) < MOST_COPIES:
            self._copies.append((source, path, moves))

    def is_vacated(self, path: str) -> bool:
        return any(moves and within(path, source) for source, _, moves in self._copies)

    def is_copied(self, path: str, removed: Collection[str] = ()) -> bool:
        """An earlier command has moved or copied it to a place that stays."""
        return any(
            any(fnmatch.fnmatchcase(each, source) for each in ancestry(path))
            and not any(each in removed for each in ancestry(destination))
            for source, destination, _ in self._copies
        )

    def put(self, effect: Shelve, impact: EffectImpact) -> None:
        work = [loss for loss in impact.found if loss.path not in self._saved]
        if effect.into == "index":
            self._staged.update({loss.path: loss for loss in work})
            return
        work, self._staged = [*work, *self._staged.values()], {}
        self._saved.update(loss.path for loss in work)
        if effect.into == "commit":
            self.commits += 1
        elif work and effect.into == "stash":
            self._made[self._height(impact)], self._stashes_changed = work, True

    def still_exposed(self, effect: Effect, found: Sequence[Loss], removed: Collection[str] = ()) -> list[Loss]:
        """Leaves out what earlier commands of the call have put somewhere safe."""
        found = [loss for loss in found if not self.is_copied(loss.path, removed)]
        left = [loss for loss in found if loss.path not in self._saved and loss.path not in self._staged]
        if isinstance(effect, Discard) and effect.staged:
            named = {loss.path for loss in found}
            staged = (loss for path, loss in self._staged.items() if path in named or not effect.targets)
            left += [replace(loss, effect=effect) for loss in staged]
        return left

    def take(self, effect: Unstash, impact: EffectImpact) -> Iterator[Loss]:
        height, self._stashes_changed = self._height(impact), True
        for index in range(height) if effect.index is None else [effect.index]:
            depth = height - 1 - index
            work, known = self._made.pop(depth, None), self._known.pop(depth, None)
            if effect.applies:
                self._saved.difference_update(loss.path for loss in work or ())
                self._known[depth] = Stash(depth)
            elif work is not None:
                yield from (replace(loss, effect=effect, kind=LossKind.STASH) for loss in work)
            elif known:
                yield from (Loss(LossKind.STASH, effect, name) for name in known.holds)
            elif 0 <= depth < len(impact.found):
                yield replace(impact.found[depth], name=f"stash@{{{index}}}")

    def stashes(self) -> list[Stash] | None:
        """`GuardMemory.stashes` after the call, if it changes them."""
        stashes = list(self._known.values())
        for depth, work in self._made.items():
            held = [loss.name for loss in work if loss.owner is not Owner.SESSION][:MOST_HELD]
            stashes.append(Stash(depth, tuple(excerpt(name, 120) for name in held)))
        return stashes if self._stashes_changed else None

    def _height(self, impact: EffectImpact) -> int:
        """A stash that a parallel call is still making counts too."""
        pending = [*self._made, *(stash.depth for stash in self._known.values() if stash.holds)]
        return max([impact.stashes, *(depth + 1 for depth in pending)])
