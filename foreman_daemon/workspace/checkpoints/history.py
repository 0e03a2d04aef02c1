"""The checkpoints of the tree that the user stands in, as the user names them and their paths."""

import contextlib
import os
from collections.abc import Collection, Container, Iterable, Sequence
from enum import Enum, auto
from itertools import chain, islice

from foreman_daemon.core.case import Place
from foreman_daemon.core.errors import Invalid, NotFound
from foreman_daemon.core.script import within
from foreman_daemon.workspace.checkpoints.choice import Choice, Chooser
from foreman_daemon.workspace.checkpoints.compare import covers
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.checkpoints.model import CheckpointKind
from foreman_daemon.workspace.checkpoints.names import EVERYTHING, at_or_below, folders_of
from foreman_daemon.workspace.checkpoints.shadow import Shadow
from foreman_daemon.workspace.checkpoints.survey import Survey
from foreman_daemon.workspace.checkpoints.worth import is_too_wide, place_at, tree_root
from foreman_daemon.workspace.git import GitError

USER_SECONDS = 600  # No hook is waiting.
LOOK_BACK = 10  # Checkpoints.


class Unmatched(Enum):
    """Why an undo does nothing for a path that it was given."""

    MISSING = auto()
    NOT_HELD = auto()
    UNCHANGED = auto()


class History:
    def __init__(self, place: Place) -> None:
        self.place = place_at(_covering_root(place), place)
        self.shadow = Shadow.of(place.data_dir, self.place.cwd)
        self._cwd = place.cwd

    def survey(self) -> Survey:
        return Survey(self.place, seconds=USER_SECONDS)

    def choose(self, start: str | None, given: Sequence[str], exact: bool) -> tuple[Choice | None, Sequence[str]]:
        """For the start of an id and the user's paths, either of which may be missing. Also the paths as they count.

        A path through a link means what the link leads to, unless the link has taken the place of what is asked for.
        """

        def limited_to(paths: Iterable[str]) -> Choice | None:
            wanted = tuple(dict.fromkeys(paths))
            return self.latest(wanted, exact) if start is None else self.named(start, wanted, exact)

        meanings = [self._meanings(path) for path in given or [self.place.cwd]]
        choice = limited_to(chain(*meanings))
        differing = [found.path for found in choice.comparison.differences] if choice else []
        meant = [own if any(at_or_below(path, [own]) for path in differing) else far for own, far in meanings]
        if choice and any(own != far for own, far in meanings):
            choice = limited_to(meant)
        return choice, tuple(dict.fromkeys(meant))

    def _meanings(self, given: str) -> tuple[str, str]:
        """A path from the user's folder as a checkpoint has it: as it is written, and with its links followed."""
        if not given:
            raise Invalid("`--path` is empty; give a file or a folder")
        written = os.path.join(self._cwd, given)
        own, far = os.path.normpath(written), os.path.realpath(written)
        if not within(own, self.place.cwd):
            own = os.path.join(os.path.realpath(os.path.dirname(own)), os.path.basename(own))
        return self._name(own), self._name(far)

    def _name(self, absolute: str) -> str:
        root = self.place.cwd
        if within(root, absolute):
            return ""
        return os.path.relpath(absolute, root) if within(absolute, root) else absolute

    def unmatched(self, paths: Sequence[str], choice: Choice | None, changed: Collection[str]) -> dict[str, Unmatched]:
        """Those of the user's paths for which a change to these files does nothing."""
        idle = [path for path in paths if path and not any(at_or_below(each, [path]) for each in changed)]
        if not idle:
            return {}
        checkpoint, survey = choice.checkpoint if choice else next(self.shadow.checkpoints(), None), self.survey()

        def why(path: str) -> Unmatched:
            if not os.path.lexists(os.path.join(self.place.cwd, path)):
                return Unmatched.MISSING
            with contextlib.suppress(GitError):
                if checkpoint and covers(checkpoint, survey, path):
                    return Unmatched.UNCHANGED
            return Unmatched.NOT_HELD

        return {path: why(path) for path in idle}

    def named(self, start: str, paths: Sequence[str] = EVERYTHING, exact: bool = False) -> Choice:
        ids = [each for each in self.shadow.ids() if each.startswith(start.lower())]
        if len(ids) > 1:
            raise Invalid(f"more than one checkpoint begins with {start!r}; `foremand checkpoints` lists them")
        if ids:
            if not (found := self.shadow.find(ids[0])):
                raise NotFound(f"checkpoint {ids[0]} is damaged; `foremand checkpoints` lists the others")
            return Chooser(self.shadow, self.survey(), paths, exact).choice_of(found)
        for shadow in Shadow.all(self.place.data_dir):
            if other := shadow.find(start):
                raise Invalid(
                    f"checkpoint {start} is of {other.root!r}: run undo there (if it is gone, make the folder again)"
                )
        raise NotFound(f"there is no checkpoint {start!r} here; `foremand checkpoints` lists them")

    def further_back(self, choice: Choice, restored: Container[str]) -> tuple[str, list[str]] | None:
        """An earlier checkpoint, and its uncommitted files that would still be missing after this undo."""
        disk, kept = Disk(choice.checkpoint.root), choice.checkpoint.contents
        for earlier in islice(self.shadow.checkpoints(before=choice.checkpoint.id), LOOK_BACK):
            gone = [
                path
                for path, version in earlier.files.items()
                if version and version.id not in kept and path not in restored
                if at_or_below(path, choice.paths) and not os.path.lexists(disk.absolute(path))
            ]
            if gone and earlier.kind is CheckpointKind.PROMPT:
                return earlier.id, sorted(gone)
        return None

    def latest(self, paths: Sequence[str] = EVERYTHING, exact: bool = False) -> Choice | None:
        """The latest that differs from the tree. New files are a difference only if they are to be removed."""
        if not self.shadow.ids():
            raise NotFound(f"there are no checkpoints of {self.place.cwd!r}; one is taken at each prompt to an agent")
        return Chooser(self.shadow, self.survey(), paths, exact).latest()


def _covering_root(place: Place) -> str:
    """The nearest folder with checkpoints that cover this one. It need not be a repository any more."""
    own = tree_root(place)
    for folder in (place.cwd, *(above.rstrip("/") for above in folders_of(place.cwd))):
        latest = next(Shadow.of(place.data_dir, folder).checkpoints(), None)
        if latest is None:
            continue
        if within(folder, own):
            covers = folder == own or "" in latest.bases
        else:
            holds_repository = f"{os.path.relpath(own, folder)}/" in latest.bases
            covers = not is_too_wide(folder, place) and (own != place.root or holds_repository)
        if covers:
            return folder
    return own
