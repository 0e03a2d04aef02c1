"""Turns a selection into the paths that it stands for. One that it may or may not select is kept, with a doubt."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from foreman_daemon.core.stakes import PathSelection
from foreman_daemon.judge.readers.disposable import CACHES
from foreman_daemon.workspace.git import find_root
from foreman_daemon.workspace.stakes.finding import found_by
from foreman_daemon.workspace.stakes.repository import Pathspecs, Repository
from foreman_daemon.workspace.stakes.search import Search
from foreman_daemon.workspace.stamps import read_start, resolved, stamp_of

LONGEST_SEARCHED = 2**22


def selected(selection: PathSelection, repository_at: Callable[[str], Repository], search: Search) -> Iterator[str]:
    """Absolute, with links resolved as `rm` resolves them."""
    if selection.unless_exists and os.path.isdir(selection.unless_exists):
        return
    lines = _listed(selection, repository_at, search)
    if selection.holding:
        lines = _holding((path for path, _ in lines), *selection.holding, search)
    real_folder = cache(resolved)
    for path, line in lines:
        if path and all(search.matches(pattern, line) in (keeps, None) for pattern, keeps in selection.filters):
            folder, name = os.path.split(path)
            as_written = selection.how in ("path", "glob") or line in selection.words
            yield resolved(path, follow=False) if as_written or not name else os.path.join(real_folder(folder), name)


def _holding(tops: Iterable[str], pattern: str, wanted: bool, search: Search) -> Iterator[tuple[str, str]]:
    def below(top: str) -> Iterator[str]:
        yield top
        yield from (entry.path for entry in search.walk(top, lambda folder: folder.name not in (".git", *CACHES)))

    for path in (path for top in tops for path in below(top) if stamp_of(path, files_only=True)):
        if (text := read_start(path, LONGEST_SEARCHED)) is None:
            continue
        holds = search.matches(f"(?m){pattern}", text)
        if holds:  # In one line, and not across two.
            holds = next(
                (found for line in text.split("\n") if (found := search.matches(pattern, line)) is not False), False
            )
        if holds is False and len(text) == LONGEST_SEARCHED:
            holds, search.doubt = None, f"{os.path.basename(path)} is too long to search"
        if holds in (wanted, None):
            yield path, path


def _listed(
    selection: PathSelection, repository_at: Callable[[str], Repository], search: Search
) -> Iterator[tuple[str, str]]:
    """Each path, with the line that a `grep` would see."""
    if selection.how == "path":
        yield selection.path, selection.path
    elif selection.how == "glob":
        yield from ((path, os.path.basename(path)) for path in search.glob(selection.path))
    elif selection.how == "find":
        yield from found_by(selection.path, selection.words, search)
    elif root := find_root(cwd := resolved(selection.path)):
        repository, pathspecs = repository_at(root), Pathspecs(root, cwd, selection.words)
        for name in _known_to_git(repository, selection.how):
            search.check_time()
            if pathspecs.match(path := repository.absolute(name)):
                yield path, name


def _known_to_git(repository: Repository, how: str) -> list[str]:
    if how == "tracked":
        return repository.git.names("ls-files")
    status = repository.status(ignored=how == "ignored")
    return [entry.path for entry in status.changed] if how == "changed" else list(getattr(status, how))
