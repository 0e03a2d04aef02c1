"""Lists the paths that git could not restore, reading none of them."""

import contextlib
import os
import time
from collections.abc import Callable, Iterable
from enum import IntEnum

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import within
from foreman_daemon.judge.readers.disposable import CACHES, TOP_LEVEL_OUTPUT, is_cache, is_output
from foreman_daemon.workspace.checkpoints.index import present, read_index
from foreman_daemon.workspace.checkpoints.keys import find_keys
from foreman_daemon.workspace.checkpoints.model import Base
from foreman_daemon.workspace.checkpoints.names import EVERYWHERE, among, most_missed_first
from foreman_daemon.workspace.checkpoints.walking import TOO_MANY, Walked, is_repository, listed, walk
from foreman_daemon.workspace.checkpoints.worth import is_too_wide, tree_root
from foreman_daemon.workspace.git import ABSENT, Git, GitError, GitStatus, GitTimeout, StatusEntry, git_dirs

SURVEY_SECONDS = 8
IGNORED_SHARE_OF_TIME = 1 / 4
KEY_SECONDS = 2
MOST_REPOSITORIES = 32
MOST_WALKED = 30_000  # Names looked at in a folder with no git, or in one that a call names.
MOST_WALKED_IN_IGNORED = 12_000  # In all ignored folders together. This is done at each prompt.
MOST_IN_IGNORED_FOLDER = 200
MOST_IGNORED = 1000


class ListedAs(IntEnum):
    """Why a path is listed."""

    AT_STAKE = 0  # An undo is about to replace it.
    CHANGED = 1  # Tracked and changed, or untracked and named by a call.
    NAMED = 2  # By a call, and ignored or outside.
    LOOSE = 3  # Untracked or ignored.
    SPARE = 4  # A commit has it, in some form. If it finds no room, that is no gap.


class Survey:
    def __init__(
        self, place: Place, also: Iterable[str] = (), seconds: float = SURVEY_SECONDS, ignored: bool = True
    ) -> None:
        self.root = tree_root(place)
        self.paths: dict[str, ListedAs] = {}
        self.aside: set[str] = set()  # Those of them that are ignored or outside.
        self.bases: dict[str, Base] = {}
        self.apart: list[str] = []  # Those of them that are ignored.
        self.staged: dict[str, dict[str, tuple[str, int]]] = {}  # By repository and path: the index's id and mode.
        self.submodules: dict[str, str] = {}  # By path, the commit that the index names.
        self.skipping: dict[str, bool] = {}  # Repositories with skip-worktree files, and whether each is sparse.
        self.left_out: dict[str, str] = {}
        self.surplus: list[str] = []  # Ignored files past the limit.
        self.passed_over: set[str] = set()  # Ignored or not looked into: git says nothing about what is there.
        self.problems: list[str] = []
        self.status: GitStatus | None = None  # Of the repository at the root.
        self._place, self._ignored = place, list[str]()
        self._too_large: list[tuple[str, Callable[[str], bool], ListedAs, bool]] = []  # With what their files are.
        self._deadline = self._until = time.monotonic() + seconds
        self._data = self.name(place.data_dir) + "/" if within(place.data_dir, self.root) else None
        if is_too_wide(self.root, place):
            self.left_out[EVERYWHERE] = "a folder as wide as this is never taken whole"
        elif self.root == place.root:
            self._repository("")
        else:
            self._plain("")
        if ignored:
            self._until = min(self._deadline, time.monotonic() + seconds * IGNORED_SHARE_OF_TIME)
            self._all_ignored()
            self._until = self._deadline
        for path in also:
            self._named(path)
        self._keys()

    def git(self, base: Base) -> Git:
        """For reading commits, within the survey's time. It works even when the working tree is gone."""
        return Git("/", self._deadline - time.monotonic(), base.git_dir)

    def git_at(self, folder: str) -> Git:
        """For reading the index of one of its repositories."""
        return Git(os.path.join(self.root, folder).rstrip("/"), self._deadline - time.monotonic())

    def name(self, absolute: str) -> str:
        return absolute[len(self.root) :].lstrip("/") if within(absolute, self.root) else absolute

    def _add(self, paths: Iterable[str], role: ListedAs, aside: bool = False) -> None:
        for path in paths:
            if path not in self.paths and not (self._data and path.startswith(self._data)):
                self.paths[path] = role
                if aside or (self.apart and among(path, self.apart)):
                    self.aside.add(path)

    def _repository(self, folder: str) -> None:
        top = os.path.join(self.root, folder).rstrip("/")
        own_dir, common_dir = git_dirs(top)
        if folder and own_dir != common_dir:  # A linked worktree is somebody else's tree, with its own checkpoints.
            self.passed_over.add(folder)
            return
        if len(self.bases) >= MOST_REPOSITORIES:
            self.left_out[folder] = "too many repositories"
            return
        git = Git(top, self._until - time.monotonic())
        try:
            status, index = git.status(ignored=True), read_index(git, own_dir)
        except GitTimeout:
            if not folder:
                raise
            self.left_out[folder] = "git took too long"
            return
        except GitError as error:
            self.problems.append(f"{error}. It was taken as a folder with no git.")
            self._plain(folder)
            return
        self.status = self.status if folder else status
        self.bases[folder] = Base(common_dir, status.head)
        if index.skips:
            self.skipping[folder] = os.path.exists(f"{own_dir}/info/sparse-checkout")
        only_staged = {each.path for each in status.changed if index.skips and _is_only_in_index(top, each)}
        changed = (*(each.path for each in status.changed), *index.assumed, *present(top, index.skipped))
        self._add((folder + path for path in only_staged), ListedAs.SPARE)
        self._add((folder + path for path in changed), ListedAs.CHANGED)
        if not within(own_dir, top):
            self._add([f"{folder}.git"], ListedAs.LOOSE, aside=True)  # The file that leads to the repository.
        elif folder and not any(map(is_output, folder.split("/")[:-2])):  # Its commits would go with its files.
            self._add((folder + path for path in index.few), ListedAs.SPARE)
        self._add((folder + path for path in index.filtered), ListedAs.SPARE)
        self._beside_the_index(folder, status, only_staged)
        for path, commit in index.submodules:
            self.submodules[folder + path] = commit
            if is_repository(top, path) and os.path.realpath(f"{top}/{path}") == f"{top}/{path}":
                self._repository(f"{folder}{path}/")

    def _beside_the_index(self, folder: str, status: GitStatus, only_staged: set[str]) -> None:
        self.staged[folder] = {
            folder + entry.path: (entry.index_id, int(entry.index_mode, 8))
            for entry in status.changed
            if "." not in (entry.staged, entry.unstaged) or entry.path in only_staged
            if entry.index_mode not in (ABSENT, "160000")
        }
        for path in status.untracked:
            if is_cache(path):
                self.passed_over.add(folder + path)
            elif path.endswith("/"):
                self._repository(folder + path)
            else:
                self._add([folder + path], ListedAs.LOOSE)
        self.passed_over.update(folder + path for path in status.ignored)
        self._ignored += [folder + path for path in status.ignored if not is_cache(path)]

    def _plain(self, folder: str) -> None:
        found = self._walk(folder, _is_cache_or_output, MOST_WALKED, aside=False)
        self._add(found.files, ListedAs.LOOSE)
        for repository in found.repositories:
            self._repository(repository)

    def _all_ignored(self) -> None:
        files, room = list[str](), MOST_WALKED_IN_IGNORED
        for path in self._ignored:  # An ignored repository adds its own.
            repositories, skips = list[str](), self._output_test(path)
            if not path.endswith("/"):
                files += [] if skips(path) else [path]
            elif is_repository(self.root, path):
                repositories = [path]
            elif skips(path):  # Such as `vendor/`, where somebody may be working in a clone.
                with contextlib.suppress(OSError):
                    inside = listed(self.root, path, MOST_IN_IGNORED_FOLDER)
                    repositories = [each for each in inside if each.endswith("/") and is_repository(self.root, each)]
            elif path != self._data:
                found = self._walk(path, skips, max(room, 2 * MOST_IN_IGNORED_FOLDER))
                room -= len(found.files)
                repositories = found.repositories
                if len(found.files) > MOST_IN_IGNORED_FOLDER:
                    self.left_out[path], found.files = TOO_MANY, most_missed_first(found.files)
                files += found.files[:MOST_IN_IGNORED_FOLDER]
            for repository in repositories:
                self.apart.append(repository)
                self._repository(repository)
        files = most_missed_first(files) if len(files) > MOST_IGNORED else files
        self._add(files[:MOST_IGNORED], ListedAs.LOOSE, aside=True)
        self.surplus = files[MOST_IGNORED:]

    def _output_test(self, ignored: str) -> Callable[[str], bool]:
        """For what is at or below this path, counted from the top of its own repository."""
        top = max((len(folder) for folder in self.bases if ignored.startswith(folder)), default=0)
        return lambda path: is_output(path[top:])

    def _named(self, absolute: str) -> None:
        """A path that a call is about to destroy is kept even if it is ignored or outside, but not if git has it."""
        parent, name = os.path.split(os.path.normpath(absolute))
        absolute = os.path.join(os.path.realpath(parent), name)
        path = self.name(absolute)
        own = within(absolute, self._place.data_dir) and not within(self.root, self._place.data_dir)
        if own or "/.git/" in absolute or is_too_wide(absolute, self._place) or not path:
            return
        is_folder = os.path.isdir(absolute) and not os.path.islink(absolute)
        path += "/" if is_folder else ""
        if path in self.paths:
            if self.paths[path] is ListedAs.LOOSE:
                self.paths[path] = ListedAs.NAMED if path in self.aside else ListedAs.CHANGED
        elif name != ".git" and not self._watched(path):
            if is_folder:
                self._add(self._walk(path, _is_cache, MOST_WALKED, ListedAs.NAMED).files, ListedAs.NAMED, aside=True)
            elif os.path.lexists(absolute):
                self._add([path], ListedAs.NAMED, aside=True)

    def _watched(self, path: str) -> bool:
        return not (path.startswith("/") or among(path, self.passed_over) or among(path, self.left_out))

    def _walk(
        self, start: str, skips: Callable[[str], bool], most: int, role: ListedAs = ListedAs.LOOSE, aside: bool = True
    ) -> Walked:
        def is_skipped(path: str) -> bool:
            return path == self._data or skips(path)

        found = walk(self.root, start, is_skipped, most, self._until, nested=role is ListedAs.NAMED)
        self.passed_over.update(found.skipped)
        self.left_out |= found.left_out
        if TOO_MANY in found.left_out.values():
            self._too_large.append((start, is_skipped, role, aside))
        return found

    def _keys(self) -> None:
        """Last, so that a very large folder takes no time from any other."""
        until = min(self._deadline, time.monotonic() + KEY_SECONDS)
        for start, skips, role, aside in self._too_large:
            self._add(find_keys(self.root, start, skips, until), role, aside)


def _is_only_in_index(top: str, entry: StatusEntry) -> bool:
    """Staged, and not checked out. git would call any other file that is not there deleted."""
    return entry.unstaged == "." and entry.index_mode != ABSENT and not os.path.lexists(f"{top}/{entry.path}")


def _is_cache_or_output(path: str) -> bool:
    return _is_cache(path) or path[:-1] in TOP_LEVEL_OUTPUT


def _is_cache(path: str) -> bool:
    return os.path.basename(path.rstrip("/")) in CACHES
