"""Lists the paths that git could not restore, reading none of them."""

import os
import time
from collections import deque
from collections.abc import Iterable
from enum import IntEnum
from itertools import islice

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import within
from foreman_daemon.judge.readers.disposable import CACHES, TOP_LEVEL_OUTPUT, is_cache, is_output
from foreman_daemon.workspace.checkpoints.index import read_index
from foreman_daemon.workspace.checkpoints.model import EVERYWHERE, Base, among
from foreman_daemon.workspace.checkpoints.worth import is_too_wide, tree_root
from foreman_daemon.workspace.git import ABSENT, Git, GitError, GitStatus, GitTimeout, git_dirs

SURVEY_SECONDS = 8
MOST_REPOSITORIES = 32
MOST_WALKED = 10_000  # Names in a folder with no git, or in one that a call names.
MOST_IN_IGNORED_FOLDER = 200
MOST_IGNORED = 1000
TOO_MANY = "too many files"


class Priority(IntEnum):
    """Why a path is listed. When not all fit, the first are kept."""

    URGENT = 0  # Tracked and changed, or untracked and named by a call.
    NAMED = 1  # By a call, and ignored or outside.
    UNTRACKED = 2
    IGNORED = 3


class Survey:
    def __init__(self, place: Place, also: Iterable[str] = (), seconds: float = SURVEY_SECONDS) -> None:
        self.root = tree_root(place)
        self.paths: dict[str, Priority] = {}
        self.bases: dict[str, Base] = {}
        self.staged: dict[str, dict[str, tuple[str, int]]] = {}  # By repository and path: the index's id and mode.
        self.left_out: dict[str, str] = {}
        self.problems: list[str] = []
        self.status: GitStatus | None = None  # Of the repository at the root.
        self._place, self._deadline = place, time.monotonic() + seconds
        self._passed_over: set[str] = set()  # Ignored or not looked into: git says nothing about what is there.
        self._ignored_room = MOST_IGNORED
        self._data = self._name(place.data_dir) + "/" if within(place.data_dir, self.root) else None
        if is_too_wide(self.root, place):
            self.left_out[EVERYWHERE] = "a folder as wide as this is never taken whole"
        elif self.root == place.root:
            self._repository("")
        else:
            self._walk("", Priority.UNTRACKED, MOST_WALKED)
        for path in also:
            self._named(path)

    def git(self, base: Base) -> Git:
        """For reading commits, within the survey's time. It works even when the working tree is gone."""
        return Git("/", self._deadline - time.monotonic(), base.git_dir)

    def _name(self, absolute: str) -> str:
        return absolute[len(self.root) :].lstrip("/") if within(absolute, self.root) else absolute

    def _add(self, path: str, role: Priority) -> None:
        if not (self._data and path.startswith(self._data)):
            self.paths.setdefault(path, role)

    def _repository(self, folder: str) -> None:
        top = os.path.join(self.root, folder).rstrip("/")
        own_dir, common_dir = git_dirs(top)
        if folder and own_dir != common_dir:  # A linked worktree is somebody else's tree, with its own checkpoints.
            self._passed_over.add(folder)
            return
        if len(self.bases) >= MOST_REPOSITORIES:
            self.left_out[folder] = "too many repositories"
            return
        git = Git(top, self._deadline - time.monotonic())
        try:
            status, index = git.status(ignored=True), read_index(git, own_dir)
        except GitTimeout:
            if not folder:
                raise
            self.left_out[folder] = "git took too long"
            return
        except GitError as error:
            self.problems.append(f"{error}. It was taken as a folder with no git.")
            self._walk(folder, Priority.UNTRACKED, MOST_WALKED)
            return
        self.status = self.status if folder else status
        self.bases[folder] = Base(common_dir, status.head)
        for path in (*(entry.path for entry in status.changed), *index.unwatched):
            self._add(folder + path, Priority.URGENT)
        if not within(own_dir, top):
            self._add(f"{folder}.git", Priority.IGNORED)  # The file that leads to the repository.
        elif folder:  # Its commits would be lost together with its files.
            for path in index.few:
                self._add(folder + path, Priority.UNTRACKED)
        self._beside_the_index(folder, status)
        for path in index.submodules:
            if self._is_repository(folder + path) and os.path.realpath(f"{top}/{path}") == f"{top}/{path}":
                self._repository(f"{folder}{path}/")

    def _beside_the_index(self, folder: str, status: GitStatus) -> None:
        self.staged[folder] = {
            folder + entry.path: (entry.index_id, int(entry.index_mode, 8))
            for entry in status.changed
            if "." not in (entry.staged, entry.unstaged) and entry.index_mode not in (ABSENT, "160000")
        }
        for path in status.untracked:
            if is_cache(path):
                self._passed_over.add(folder + path)
            elif path.endswith("/"):
                self._repository(folder + path)
            else:
                self._add(folder + path, Priority.UNTRACKED)
        self._passed_over.update(folder + path for path in status.ignored)
        precious = [path for path in status.ignored if not is_output(path)]
        for path in sorted(precious, key=lambda path: (path.endswith("/"), path.count("/"))):
            self._ignored(folder + path)

    def _ignored(self, path: str) -> None:
        before = len(self.paths)
        if self._ignored_room <= 0:
            return
        if not path.endswith("/"):
            self._add(path, Priority.IGNORED)
        elif not self._is_repository(path):
            self._walk(path, Priority.IGNORED, MOST_IN_IGNORED_FOLDER)
        self._ignored_room -= max(1, len(self.paths) - before)

    def _named(self, absolute: str) -> None:
        """A path that a call is about to destroy is kept even if it is ignored or outside, but not if git has it."""
        parent, name = os.path.split(os.path.normpath(absolute))
        absolute = os.path.join(os.path.realpath(parent), name)
        path = self._name(absolute)
        own = within(absolute, self._place.data_dir) and not within(self.root, self._place.data_dir)
        if own or "/.git/" in absolute or is_too_wide(absolute, self._place) or not path:
            return
        is_folder = os.path.isdir(absolute) and not os.path.islink(absolute)
        path += "/" if is_folder else ""
        if path in self.paths:
            if self.paths[path] is Priority.UNTRACKED:
                self.paths[path] = Priority.URGENT
        elif name != ".git" and not self._watched(path):
            if is_folder:
                self._walk(path, Priority.NAMED, MOST_WALKED)
            elif os.path.lexists(absolute):
                self._add(path, Priority.NAMED)

    def _is_repository(self, folder: str) -> bool:
        return os.path.lexists(os.path.join(self.root, folder, ".git"))

    def _watched(self, path: str) -> bool:
        return not (path.startswith("/") or among(path, self._passed_over) or among(path, self.left_out))

    def _walk(self, start: str, role: Priority, room: int) -> None:
        """Nearest first, so that a limit cuts off what is deepest."""
        folders = deque([start])
        while folders:
            folder = folders.popleft()
            for name, is_folder in (entries := self._list(folder, room)):
                path = folder + name + ("/" if is_folder else "")
                if name == ".git" or path == self._data or _is_made_again(path, name, role):
                    self._passed_over.add(path)
                elif not is_folder:
                    self._add(path, role)
                elif role is Priority.NAMED or not self._is_repository(path):
                    folders.append(path)
                elif role is Priority.UNTRACKED:
                    self._repository(path)
            room -= len(entries)
            if room <= 0 or time.monotonic() > self._deadline:
                self.left_out[start or EVERYWHERE] = TOO_MANY
                return

    def _list(self, folder: str, most: int) -> list[tuple[str, bool]]:
        full = os.path.join(self.root, folder)
        if folder and os.path.lexists(f"{full}pyvenv.cfg"):
            self._passed_over.add(folder)
            return []
        try:
            with os.scandir(full) as entries:
                return [(entry.name, entry.is_dir(follow_symlinks=False)) for entry in islice(entries, most)]
        except PermissionError:
            self.left_out[folder or EVERYWHERE] = "not readable"
        except (FileNotFoundError, NotADirectoryError):
            pass
        return []


def _is_made_again(path: str, name: str, role: Priority) -> bool:
    if role is Priority.IGNORED:
        return is_output(path)
    return name in CACHES or (role is Priority.UNTRACKED and path[:-1] == name and name in TOP_LEVEL_OUTPUT)
