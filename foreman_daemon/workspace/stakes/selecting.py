"""Turns a selection into the paths that it stands for."""

import glob
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator

from foreman_daemon.core.stakes import PathSelection
from foreman_daemon.judge.readers.disposable import CACHES
from foreman_daemon.workspace.git import find_root
from foreman_daemon.workspace.stakes.finding import found_by
from foreman_daemon.workspace.stakes.repository import Pathspecs, Repository
from foreman_daemon.workspace.stakes.walking import MOST_ENTRIES, walk
from foreman_daemon.workspace.stamps import resolved, stamp_of, text_of

MOST_SEARCHED, LONGEST_SEARCHED, LONGEST_LINE = 2000, 2**16, 500


def selected(selection: PathSelection, repository_at: Callable[[str], Repository]) -> list[str]:
    """Absolute, with links resolved as `rm` resolves them."""
    if selection.unless_exists and os.path.isdir(selection.unless_exists):
        return []
    lines = _listed(selection, repository_at)
    if selection.holding:
        lines = _holding((path for path, _ in lines), *selection.holding)
    try:
        return [
            resolved(path, follow=False)
            for path, line in itertools.islice(lines, MOST_ENTRIES)
            if path and all(bool(re.search(pattern, line)) == keeps for pattern, keeps in selection.filters)
        ]
    except re.error:
        return []


def _holding(tops: Iterable[str], pattern: str, wanted: bool) -> Iterator[tuple[str, str]]:
    def below(top: str) -> Iterator[str]:
        yield top
        yield from (entry.path for entry in walk(top, lambda folder: folder.name not in (".git", *CACHES)))

    files = (path for top in tops for path in below(top) if stamp_of(path, files_only=True))
    for path in itertools.islice(files, MOST_SEARCHED):
        text = text_of(path, LONGEST_SEARCHED)
        if text is not None and any(re.search(pattern, line[:LONGEST_LINE]) for line in text.splitlines()) == wanted:
            yield path, path


def _listed(selection: PathSelection, repository_at: Callable[[str], Repository]) -> Iterator[tuple[str, str]]:
    """Each path, with the line that a `grep` would see."""
    if selection.how == "path":
        yield selection.path, selection.path
    elif selection.how == "glob":
        yield from ((path, os.path.basename(path)) for path in glob.iglob(selection.path))
    elif selection.how == "find":
        for path in found_by(selection.path, selection.words):
            yield path, os.path.join(".", os.path.relpath(path, selection.path))
    elif root := find_root(cwd := resolved(selection.path)):
        repository, pathspecs = repository_at(root), Pathspecs(root, cwd, selection.words)
        for name in _known_to_git(repository, selection.how):
            if pathspecs.match(path := repository.absolute(name)):
                yield path, name


def _known_to_git(repository: Repository, how: str) -> list[str]:
    if how == "tracked":
        return repository.git.names("ls-files")
    status = repository.status(ignored=how == "ignored")
    return [entry.path for entry in status.changed] if how == "changed" else list(getattr(status, how))
