"""What `git status` does not say about a repository's index. It is read again only when the index has changed."""

import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from foreman_daemon.workspace.checkpoints.model import Version
from foreman_daemon.workspace.git import Git

FEW_FILES = 1000
MOST_REMEMBERED = 64


@dataclass(frozen=True, slots=True)
class Index:
    submodules: tuple[tuple[str, str], ...] = ()  # Each path with its commit.
    assumed: tuple[str, ...] = ()  # Marked assume-unchanged: git does not notice their changes.
    skipped: tuple[str, ...] = ()  # Nor of those marked skip-worktree. If they are many, only those that were there.
    skips: bool = False  # Whether any is so marked, as the files outside a sparse checkout are.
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

    marked = paths(rb"[sS] 1[02]")
    skipped = present(git.root, marked) if len(marked) > FEW_FILES else marked
    few = paths(rb"H 1[02]") if listing.count(b"\0") <= FEW_FILES else []
    filtered = []
    if filters:
        tracked = os.fsencode("\0".join(paths(rb"H 10")))
        fields = os.fsdecode(git.run("check-attr", "-z", "--stdin", "filter", stdin=tracked)).split("\0")
        filtered = [path for path, name in zip(fields[::3], fields[2::3], strict=False) if f"filter.{name}" in filters]
    links = re.findall(rb"\x00. 160000 (\w+) [02]\t([^\x00]*)", listing)  # In a conflict, that of our side.
    submodules = tuple((os.fsdecode(path), commit.decode()) for commit, path in links)
    return Index(submodules, tuple(paths(rb"h 1[02]")), tuple(skipped), bool(marked), tuple(few), tuple(filtered))


def present(root: str, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if os.path.lexists(os.path.join(root, path))]


def skipped_versions(git: Git, paths: Collection[str]) -> dict[str, Version]:
    """What the index has for each file that is marked skip-worktree: among these paths, or with none, among all."""
    versions = {}
    for record in git.names("ls-files", "-t", "--stage", "--", *paths):
        about, _, name = record.partition("\t")
        tag, mode, content_id, _ = about.split()
        if tag == "S" and mode != "160000":
            versions[name] = Version(content_id, int(mode, 8), size=0)
    return versions
