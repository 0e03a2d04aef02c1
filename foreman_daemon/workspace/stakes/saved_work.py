"""Follows work into the index, commits and stashes in the course of one call."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foreman_daemon.core.ownership import OwnerQuestion, Stamp, VersionState
from foreman_daemon.core.paths import printable
from foreman_daemon.core.stakes import Discard, Effect, Loss, LossKind, Shelve, Stash, Unstash
from foreman_daemon.workspace.stakes.exposure import Exposure
from foreman_daemon.workspace.stakes.repository import Repository


class SavedWork:
    def __init__(self, stashes: Sequence[Stash]) -> None:
        self.known = {stash.depth: stash for stash in stashes}
        self.made: dict[int, list[Exposure]] = {}  # The stashes of this call, by depth.
        self.changed = False
        self.commits = 0
        self._staged: dict[str, Exposure] = {}
        self._saved: set[str] = set()

    def put(self, effect: Shelve, repository: Repository, work: Sequence[Exposure]) -> None:
        work = [each for each in work if each.loss.path not in self._saved]
        if effect.into == "index":
            self._staged.update({each.loss.path: each for each in work})
            return
        work, self._staged = [*work, *self._staged.values()], {}
        self._saved.update(each.loss.path for each in work)
        if effect.into == "commit":
            self.commits += 1
        elif work and effect.into == "stash":
            self.made[self._height(_stashes(repository))], self.changed = work, True

    def still_exposed(self, effect: Effect, exposures: Sequence[Exposure]) -> list[Exposure]:
        """Leaves out what earlier commands of the call have put somewhere safe."""
        left = [each for each in exposures if each.loss.path not in self._saved and each.loss.path not in self._staged]
        if isinstance(effect, Discard) and effect.staged:
            named = {each.loss.path for each in exposures}
            left += [_under(effect, each) for path, each in self._staged.items() if path in named or not effect.targets]
        return left

    def take(self, effect: Unstash, repository: Repository) -> Iterator[Exposure]:
        real = _stashes(repository)
        height, self.changed = self._height(real), True
        for index in range(height) if effect.index is None else [effect.index]:
            depth = height - 1 - index
            work, known = self.made.pop(depth, None), self.known.pop(depth, None)
            if effect.applies:
                self._saved.difference_update(each.loss.path for each in work or ())
                self.known[depth] = Stash(depth)
            elif work is not None:
                yield from (_under(effect, each, LossKind.STASH) for each in work)
            elif known:
                yield from (Exposure(Loss(LossKind.STASH, effect, name)) for name in known.holds)
            elif 0 <= depth < len(real):
                made_at, _, title = real[depth].partition(" ")
                loss = Loss(LossKind.STASH, effect, f"stash@{{{index}}}", note=printable(title[:80]))
                yield Exposure(loss, OwnerQuestion(Stamp(int(made_at), slack=1), least=VersionState.STAGED))

    def _height(self, real: Sequence[str]) -> int:
        """A stash that a parallel call is still making counts too."""
        pending = [*self.made, *(stash.depth for stash in self.known.values() if stash.holds)]
        return max([len(real), *(depth + 1 for depth in pending)])


def _stashes(repository: Repository) -> list[str]:
    """The oldest first."""
    if not repository.commit("refs/stash"):
        return []
    return repository.git.names("log", "--walk-reflogs", "--format=%at %gs", "refs/stash", "--")[::-1]


def _under(effect: Effect, exposure: Exposure, kind: LossKind | None = None) -> Exposure:
    return exposure._replace(loss=replace(exposure.loss, effect=effect, kind=kind or exposure.loss.kind))
