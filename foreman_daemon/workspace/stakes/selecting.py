"""Turns a selection into the paths that it stands for."""

import glob
import itertools
import os
import re
from collections.abc import Callable, Iterator

from foreman_daemon.core.stakes import Selection
from foreman_daemon.workspace.git import find_root
from foreman_daemon.workspace.stakes.finding import found_by
from foreman_daemon.workspace.stakes.repository import Pathspecs, Repository
from foreman_daemon.workspace.stakes.walking import MOST_ENTRIES
from foreman_daemon.workspace.stamps import resolved


def selected(selection: Selection, repository_at: Callable[[str], Repository]) -> list[str]:
    """Absolute, with links resolved as `rm` resolves them."""
    if selection.unless_exists and os.path.isdir(selection.unless_exists):
        return []
    try:
        filters = [(re.compile(pattern), keeps) for pattern, keeps in selection.filters]
    except re.error:
        return []
    lines = itertools.islice(_listed(selection, repository_at), MOST_ENTRIES)
    return [
        resolved(path, follow=False)
        for path, line in lines
        if path and all(bool(pattern.search(line)) == keeps for pattern, keeps in filters)
    ]


def _listed(selection: Selection, repository_at: Callable[[str], Repository]) -> Iterator[tuple[str, str]]:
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
