"""Copies a working tree so that nothing in the copy leads back to the tree's own code. It blocks."""

import os
import re
import shutil
import stat
from collections.abc import Callable, Collection
from itertools import islice
from pathlib import Path

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.script import within
from foreman_daemon.judge.readers.disposable import CACHES, is_rebuildable
from foreman_daemon.judge.readers.paths import is_source
from foreman_daemon.workspace.git import git_dirs

MOST_FILES = 200_000
MOST_BYTES = 2 * 2**30
MOST_IN_IGNORED_FOLDER = 3000, 100 * 2**20  # Files and bytes.
LARGEST_REWRITTEN = 256 * 1024

_ENVIRONMENTS = ("pyvenv.cfg", "conda-meta")
_INSTALLED = frozenset(
    ["vendor", "deps", "Pods", ".yarn", ".bundle", ".pixi", "bower_components", "site-packages", ".eggs", ".direnv"]
)


class TreeCopy:
    """Installed dependencies are linked. Caches, and whatever was built after `since`, are left out."""

    def __init__(self, root: str, target: str, since: float, go_on: Callable[[], None]) -> None:
        self.root, self.target, self._since, self._go_on = root, target, since, go_on
        self.linked: list[str] = []  # Folders of the real tree that the copy uses.
        self._files = self._bytes = 0
        self._root_in_text = re.compile(re.escape(os.fsencode(root)) + rb"(?![\w.-])")

    def make(self, ignored: Collection[str], data_dir: str) -> None:
        """`ignored` is from the top of the tree. The name of a folder ends in a slash."""
        pending = [("", False)]
        while pending:
            folder, is_ignored = pending.pop()
            os.mkdir(f"{self.target}/{folder}")
            for entry in list(os.scandir(f"{self.root}/{folder}")):
                self._go_on()
                path = folder + entry.name + "/" * entry.is_dir(follow_symlinks=False)
                aside = is_ignored or path in ignored
                if entry.name == ".git" or entry.path == data_dir:
                    continue
                if entry.name == "node_modules" and entry.is_dir():
                    self.linked.append(entry.path)
                    self._packages(entry.path)
                elif not path.endswith("/"):
                    self._file(entry, path, aside)
                elif self._is_walked(entry, path, aside, is_top=aside and not is_ignored):
                    pending.append((path, aside))

    def add_git(self, commit: str) -> None:
        """Many checks ask git for the files or the version. This repository borrows only the objects."""
        own, common = git_dirs(self.root)
        git = Path(self.target, ".git")
        (git / "objects/info").mkdir(parents=True)
        (git / "refs").mkdir()
        (git / "objects/info/alternates").write_bytes(os.fsencode(f"{common}/objects\n"))
        (git / "HEAD").write_text(f"{commit}\n")
        for source in (Path(own, "index"), Path(common, "packed-refs"), Path(common, "shallow")):
            if source.is_file():
                shutil.copyfile(source, git / source.name)
        if os.path.isdir(f"{common}/refs/tags"):
            shutil.copytree(f"{common}/refs/tags", git / "refs/tags")

    def moved(self, content: bytes) -> bytes:
        """With each path into the tree made a path into the copy."""
        return content if b"\0" in content else self._root_in_text.sub(lambda _: os.fsencode(self.target), content)

    def _is_walked(self, entry: os.DirEntry[str], path: str, aside: bool, is_top: bool) -> bool:
        """Otherwise it has been linked, or is left out."""
        is_environment = any(os.path.exists(f"{entry.path}/{mark}") for mark in _ENVIRONMENTS)
        if not (is_environment or (aside and entry.name in _INSTALLED)):
            if entry.name in CACHES or os.path.exists(f"{entry.path}/CACHEDIR.TAG") or not os.access(entry, os.R_OK):
                return False
            if not (is_top and _is_large(entry.path)):
                return True
            if is_rebuildable(path + "file", ignored=True):
                return False
        self.linked.append(entry.path)
        os.symlink(entry.path, self._place_of(entry.path))
        return False

    def _packages(self, folder: str) -> None:
        """A workspace's packages are links into the tree, so each entry gets a link of its own."""
        os.mkdir(self._place_of(folder))
        for entry in list(os.scandir(folder)):
            self._go_on()
            if not entry.is_dir(follow_symlinks=False):
                self._file(entry, entry.name, aside=False)
            elif entry.name == ".bin" or entry.name.startswith("@"):
                self._packages(entry.path)
            elif not re.match(r"\.(?:cache|vite|tmp)", entry.name):
                os.symlink(entry.path, self._place_of(entry.path))

    def _file(self, entry: os.DirEntry[str], path: str, aside: bool) -> None:
        found, target = entry.stat(follow_symlinks=False), self._place_of(entry.path)
        if entry.is_symlink():
            return os.symlink(self._aim(entry.path), target)
        may_be_built = is_rebuildable(path, ignored=True) or is_source(path)
        if not stat.S_ISREG(found.st_mode) or (aside and may_be_built and found.st_ctime >= self._since):
            return None
        if aside and (found.st_size > MOST_IN_IGNORED_FOLDER[1] or not os.access(entry, os.R_OK)):
            return os.symlink(entry.path, target)
        self._files, self._bytes = self._files + 1, self._bytes + found.st_size
        if self._files > MOST_FILES or self._bytes > MOST_BYTES:
            raise Unavailable(f"the tree has over {MOST_FILES} files or {MOST_BYTES >> 30} GiB to copy")
        if found.st_size > LARGEST_REWRITTEN:
            shutil.copyfile(entry.path, target)
        else:
            Path(target).write_bytes(self.moved(Path(entry.path).read_bytes()))
        os.chmod(target, stat.S_IMODE(found.st_mode))
        return os.utime(target, ns=(found.st_atime_ns, found.st_mtime_ns))

    def _aim(self, link: str) -> str:
        text, real = os.readlink(link), os.path.realpath(link)
        if not os.path.isabs(text) and within(os.path.normpath(f"{os.path.dirname(link)}/{text}"), self.root):
            return text
        return self._place_of(real) if within(real, self.root) else real

    def _place_of(self, path: str) -> str:
        return self.target + os.path.normpath(path)[len(self.root) :]


def _is_large(folder: str) -> bool:
    most_files, most_bytes = MOST_IN_IGNORED_FOLDER
    files = list(islice((f"{top}/{name}" for top, _, names in os.walk(folder) for name in names), most_files))
    return len(files) == most_files or sum(os.lstat(file).st_size for file in files) > most_bytes
