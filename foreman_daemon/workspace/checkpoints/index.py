"""What `git status` does not say about a repository's index. It is read again only when the index has changed."""

import os
import re
from typing import NamedTuple

from foreman_daemon.workspace.git import Git

FEW_FILES = 1000
MOST_REMEMBERED = 64


class Index(NamedTuple):
    submodules: tuple[str, ...] = ()
    unwatched: tuple[str, ...] = ()  # Marked assume-unchanged or skip-worktree: git does not notice their changes.
    few: tuple[str, ...] = ()  # All of its files, if they are few.
    filtered: tuple[str, ...] = ()  # A clean filter may keep a part of these out of the commit, as nbstripout does.


_remembered: dict[str, tuple[object, Index]] = {}


def read_index(git: Git, git_dir: str) -> Index:
    try:
        found = os.stat(f"{git_dir}/index")
    except FileNotFoundError:
        return Index()
    filters = git.filters() - {"filter.lfs"}  # Its files are large, and it keeps them whole.
    stamp = (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns, filters)
    known = _remembered.get(git_dir)
    if known is None or known[0] != stamp:
        if len(_remembered) >= MOST_REMEMBERED:
            _remembered.clear()
        known = _remembered[git_dir] = stamp, _read(git, filters)
    return known[1]


def _read(git: Git, filters: set[str]) -> Index:
    listing = b"\0" + git.run("ls-files", "-z", "-v", "--stage")

    def paths(start: bytes) -> list[str]:
        return [os.fsdecode(path) for path in re.findall(rb"\x00%b[^\t]*\t([^\x00]*)" % start, listing)]

    # A sparse checkout marks the files that it leaves out in the same way.
    unwatched = [path for path in paths(rb"[a-zS] 1[02]") if os.path.lexists(os.path.join(git.root, path))]
    few = paths(rb"H 1[02]") if listing.count(b"\0") <= FEW_FILES else []
    filtered = []
    if filters:
        tracked = os.fsencode("\0".join(paths(rb"H 10")))
        fields = os.fsdecode(git.run("check-attr", "-z", "--stdin", "filter", stdin=tracked)).split("\0")
        filtered = [path for path, name in zip(fields[::3], fields[2::3], strict=False) if f"filter.{name}" in filters]
    return Index(tuple(paths(rb". 16")), tuple(unwatched), tuple(few), tuple(filtered))
