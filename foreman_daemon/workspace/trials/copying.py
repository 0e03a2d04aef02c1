"""Copies a working tree so that nothing in the copy leads back to the user's files. It blocks.

Only installed dependencies are linked. What is too large to copy, or lies elsewhere, is left out.
"""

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
MOST_IGNORED_FILES, MOST_IGNORED_BYTES = 3000, 100 * 2**20  # For each ignored folder or file.
BLOCK, BUFFER = 2**20, 2**13

_ENVIRONMENTS = ("pyvenv.cfg", "conda-meta")
_IN_AN_ENVIRONMENT = frozenset(["bin", "lib", "lib64", "libexec", "include", "share", "conda-meta"])
# An ignored folder of such a name holds dependencies if one of these files stands beside it.
_INSTALLED_BY = {
    "vendor": ("composer.json", "go.mod", "Gemfile", "Cargo.toml", "deno.json"),
    "deps": ("mix.exs", "rebar.config"),
    "Pods": ("Podfile",),
    ".yarn": ("package.json",),
    ".bundle": ("Gemfile",),
    ".pixi": ("pixi.toml", "pyproject.toml"),
    "bower_components": ("bower.json",),
    ".eggs": ("setup.py",),
    ".direnv": (".envrc",),
}


class TreeCopy:
    """Caches, and whatever was built after `since`, are left out too."""

    def __init__(self, root: str, home: str, target: str, since: float, go_on: Callable[[], None]) -> None:
        self.root, self.target, self._since, self._go_on = root, target, since, go_on
        self.installed: list[str] = []  # The environments and folders of packages that the copy uses.
        self.missing: list[str] = []  # The data and the links that it lacks.
        self._folders: list[str] = []
        self._links: dict[str, str] = {}
        self._files: dict[str, os.stat_result] = {}
        self._bytes = 0
        from_home = [f"{start}{root[len(home) :]}" for start in ("~", "$HOME", "${HOME}") if within(root, home)]
        spellings = b"|".join(re.escape(os.fsencode(each)) for each in (root, *from_home))
        self._root_in_text = re.compile(rb"(?:%b)(?![\w.-])" % spellings)

    def plan(self, ignored: Collection[str], left_out: Collection[str]) -> None:
        """Paths are from the top, and a folder's ends in a slash. It raises if there would be too much to copy."""
        pending = [("", False)]
        while pending:
            folder, is_ignored = pending.pop()
            self._folders.append(folder)
            entries = list(os.scandir(f"{self.root}/{folder}"))
            is_environment = bool(folder) and any(entry.name in _ENVIRONMENTS for entry in entries)
            self.installed += [f"{self.root}/{folder[:-1]}"] if is_environment else []
            for entry in entries:
                self._go_on()
                path = folder + entry.name + "/" * entry.is_dir(follow_symlinks=False)
                aside = is_ignored or path in ignored
                if entry.name == ".git" or path in left_out:
                    continue
                if entry.name == "node_modules" and os.path.isdir(entry):
                    self.installed.append(entry.path)
                    self._plan_packages(entry.path)
                elif is_environment and entry.name in _IN_AN_ENVIRONMENT:
                    self._links[path.rstrip("/")] = entry.path
                elif (aside and _holds_dependencies(entry)) or (entry.is_symlink() and _is_environment(entry.path)):
                    self.installed.append(entry.path)
                    self._links[path.rstrip("/")] = entry.path
                elif not path.endswith("/"):
                    self._plan_file(entry, path, aside)
                elif _is_cache(entry):
                    continue
                elif _is_copied(entry, is_top_of_ignored=aside and not is_ignored):
                    pending.append((path, aside))
                else:
                    self.missing.append(path[:-1])
        if self._bytes > shutil.disk_usage(os.path.dirname(self.target)).free / 2:
            raise Unavailable("a copy of the code would fill over half of the free space for temporary files")

    def make(self) -> None:
        for folder in self._folders:
            os.mkdir(f"{self.target}/{folder}")
        for path, aim in self._links.items():
            os.symlink(aim, f"{self.target}/{path}")
        for path, found in self._files.items():
            self._go_on()
            self._copy_file(path, found)

    def _copy_file(self, path: str, found: os.stat_result) -> None:
        with open(f"{self.root}/{path}", "rb", BUFFER) as source, open(f"{self.target}/{path}", "xb", BUFFER) as copy:
            while block := source.read(min(BLOCK, found.st_size + 1)):
                copy.write(self.moved(block + source.readline(BLOCK)))  # No path is cut in two.
            copy.flush()
            os.chmod(copy.fileno(), stat.S_IMODE(found.st_mode))
            os.utime(copy.fileno(), ns=(found.st_atime_ns, found.st_mtime_ns))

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

    def aim_of(self, path: str, text: str) -> str | None:
        """What a link at this path, with this text, is to hold in the copy. None if it leads out of the tree."""
        folder = os.path.dirname(f"{self.root}/{path}")
        real = os.path.realpath(os.path.join(folder, text))
        return os.path.relpath(real, folder) if within(real, self.root) else None

    def _plan_packages(self, folder: str) -> None:
        """A workspace's packages are links into the tree, so each entry gets a link of its own."""
        self._folders.append(os.path.relpath(folder, self.root))
        for entry in list(os.scandir(folder)):
            self._go_on()
            path = os.path.relpath(entry.path, self.root)
            if entry.is_symlink():
                self._links[path] = self.aim_of(path, os.readlink(entry)) or os.path.realpath(entry)
            elif not entry.is_dir():
                self._plan_file(entry, path, aside=False)
            elif entry.name == ".bin" or entry.name.startswith("@"):
                self._plan_packages(entry.path)
            elif not re.match(r"\.(?:cache|vite|tmp)", entry.name):
                self._links[path] = entry.path

    def _plan_file(self, entry: os.DirEntry[str], path: str, aside: bool) -> None:
        """A link to a file elsewhere becomes a copy of that file."""
        if entry.is_symlink() and (aim := self.aim_of(path, os.readlink(entry))):
            self._links[path] = aim
            return
        if not os.path.isfile(entry) or not os.access(entry, os.R_OK):
            self.missing.append(path)
            return
        found = entry.stat()
        is_new_output = found.st_ctime >= self._since and (is_rebuildable(path, ignored=True) or is_source(path))
        if (aside and is_new_output) or ((aside or entry.is_symlink()) and found.st_size > MOST_IGNORED_BYTES):
            self.missing.append(path)
            return
        self._files[path] = found
        self._bytes += found.st_size
        if len(self._files) > MOST_FILES or self._bytes > MOST_BYTES:
            raise Unavailable(f"the tree has over {MOST_FILES} files or {MOST_BYTES >> 30} GiB to copy")


def _is_environment(folder: str) -> bool:
    return any(os.path.exists(f"{folder}/{mark}") for mark in _ENVIRONMENTS)


def _holds_dependencies(entry: os.DirEntry[str]) -> bool:
    beside = os.path.dirname(entry.path)
    return any(os.path.exists(f"{beside}/{manifest}") for manifest in _INSTALLED_BY.get(entry.name, ()))


def _is_copied(folder: os.DirEntry[str], is_top_of_ignored: bool) -> bool:
    is_too_large = is_top_of_ignored and not _is_environment(folder.path) and _is_large(folder.path)
    return os.access(folder, os.R_OK | os.X_OK) and not is_too_large


def _is_cache(folder: os.DirEntry[str]) -> bool:
    is_marked = folder.name in CACHES or os.path.exists(f"{folder.path}/CACHEDIR.TAG")
    return is_marked and not _is_environment(folder.path)


def _is_large(folder: str) -> bool:
    files = list(islice((f"{top}/{name}" for top, _, names in os.walk(folder) for name in names), MOST_IGNORED_FILES))
    return len(files) == MOST_IGNORED_FILES or sum(os.lstat(file).st_size for file in files) > MOST_IGNORED_BYTES
